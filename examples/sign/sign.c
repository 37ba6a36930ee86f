/* Firmware that signs a hash on the core p256-soc, here its simulated RTL:
 *
 *     sign KEY HASH > SIGNATURE
 *
 * KEY and HASH are files of 32 bytes, and the signature is in DER. On a board, the bus would be
 * soc_mapped(address), and the nonce would come from its own random generator.
 */
#include <stdio.h>
#include <stdlib.h>

#include "soc_driver.h"
#include "soc_simulated.h"

enum { BYTES = SOC_ORDER_BYTES, DRAWS = 4 };

static void load(const char *path, uint8_t bytes[BYTES]) {
    FILE *file = fopen(path, "rb");
    if (!file || fread(bytes, 1, BYTES, file) != BYTES) {
        fprintf(stderr, "cannot read %d bytes from %s\n", BYTES, path);
        exit(2);
    }
    fclose(file);
}

/* Writes a DER INTEGER, which is signed and as short as possible, and returns its end. */
static uint8_t *integer(uint8_t *der, const uint8_t number[BYTES]) {
    int first = 0;
    while (first < BYTES - 1 && !number[first]) first++;
    *der++ = 0x02;
    *der++ = (uint8_t)(BYTES - first + (number[first] >> 7));
    if (number[first] >> 7) *der++ = 0;
    while (first < BYTES) *der++ = number[first++];
    return der;
}

int main(int count, char **arguments) {
    uint8_t key[BYTES], hash[BYTES], nonce[BYTES], r[BYTES], s[BYTES], der[2 + 2 * (3 + BYTES)] = {0x30};
    soc_device core;
    soc_result result;

    if (count != 3) {
        fprintf(stderr, "usage: %s KEY HASH > SIGNATURE\n", arguments[0]);
        return 2;
    }
    load(arguments[1], key);
    load(arguments[2], hash);

    result = soc_open(&core, soc_simulated());
    /* The core refuses a nonce outside [1, n - 1], so drawing again leaves no bias. */
    for (int draw = 0, again = !result; again && draw < DRAWS; draw++) {
        load("/dev/urandom", nonce);
        result = soc_sign(&core, SOC_NUMBER(key), SOC_NUMBER(nonce), SOC_NUMBER(hash), r, s);
        again = result == SOC_OUT_OF_RANGE || result == SOC_BAD_SIGNATURE;
    }
    fprintf(stderr, "%s, after %llu cycles\n", soc_explain(result),
            (unsigned long long)soc_simulated_cycles(core.bus));
    soc_simulated_end(core.bus);
    if (result) return 1;

    der[1] = (uint8_t)(integer(integer(der + 2, r), s) - (der + 2));
    return fwrite(der, 2u + der[1], 1, stdout) != 1;
}
