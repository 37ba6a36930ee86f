"""cocotb tests of a bench with two different cores: `plain`, and the protected `guarded`."""

import cocotb
from cocotb.triggers import ClockCycles, FallingEdge, RisingEdge, gather

from bus.designs import LAW, G, N, signature
from bus.host import (
    BUSY,
    COMMAND,
    DESIGN,
    DIGEST,
    DONE,
    FAULT,
    IDENTITY,
    INTERRUPT,
    KEY,
    KP,
    NOT_ON_CURVE,
    OPERATIONS,
    OUT_OF_RANGE,
    REFUSED,
    RESULT_X,
    RESULT_Y,
    SCALAR,
    SIGN,
    START,
    STATUS,
    UNSUPPORTED,
    VERIFY,
    WIDTHS,
    ZEROISE,
    X,
    Y,
    power_up,
    reset,
)
from bus.masters import Axi

K = 0x1A5_C3F0_9E17

test = cocotb.test(timeout_time=4, timeout_unit="ms")
on_both = cocotb.parametrize(name=["plain", "guarded"])


async def multiplies(host, k=K):
    assert await host.run(KP, product(k)) == (0, LAW.mul(k, G))


def holds_no_number(host):
    core = host.top.u_bus.u_processor
    held = [core.k_i, core.x_i, core.y_i, core.results_o, host.top.read_data]
    held += [host.top.write_data, host.top.s_axi_rdata] if isinstance(host.master, Axi) else []
    return all(signal.value == 0 for signal in held)


def product(k):
    return {SCALAR: k, X: G[0], Y: G[1]}


@test
async def two_cores_work_at_once(bench):
    plain, guarded = await power_up(bench, "plain", "guarded")
    assert [await host.read(IDENTITY) for host in (plain, guarded)] == [0x4353_0001] * 2
    assert [await host.read(OPERATIONS) for host in (plain, guarded)] == [0b0100001, 0b1111101]
    assert await plain.read(WIDTHS) == 41 << 16 | 41
    assert await plain.read(DESIGN) != await guarded.read(DESIGN)
    await gather(plain.start(KP, product(K)), guarded.start(SIGN, {SCALAR: N - 2, KEY: K, DIGEST: 7}))
    assert [await host.status() & BUSY for host in (plain, guarded)] == [BUSY, BUSY]
    assert list(await gather(plain.finish(), guarded.finish())) == [
        (0, LAW.mul(K, G)),
        (0, signature(K, N - 2, 7)),
    ]


@test
async def reads_and_writes_overlap_under_any_pressure(bench):
    (host,) = await power_up(bench, "plain")
    for share in (0, 0.2, 0.8):
        host.stall(share)
        for _ in range(8):
            numbers = {offset: host.random.getrandbits(64) for offset in (SCALAR, X, Y)}
            answers = await gather(
                *(host.read(offset) for offset in (IDENTITY, SCALAR, WIDTHS, SCALAR + 4, KEY)),
                host.read(0x1C, refused=True),
                *(host.write(offset, value, 8) for offset, value in numbers.items()),
                host.write(WIDTHS, 0, refused=True),
            )
            assert list(answers[:6]) == [0x4353_0001, 0, 41 << 16 | 41, 0, 0, 0]
            core = host.top.u_bus.u_processor
            assert [core.k_i.value, core.x_i.value, core.y_i.value] == [n % 2**41 for n in numbers.values()]


@test
async def only_the_mapped_addresses_answer(bench):
    (host,) = await power_up(bench, "plain")
    host.stall(0)
    for offset, value in (product(K) | {KEY: K, DIGEST: 1}).items():
        await host.write(offset, value, 8)
    numbers = {page + word for page in (SCALAR, X, Y, DIGEST, KEY) for word in (0, 4)}
    writable = numbers | {COMMAND, STATUS, INTERRUPT}
    readable = {*range(0, 0x10, 4), STATUS, INTERRUPT, RESULT_X, RESULT_X + 4, RESULT_Y, RESULT_Y + 4}
    # Of each page, the first words, the last, and those that would alias word 0.
    for offset in (page + 4 * word for page in range(0, 0x1000, 0x100) for word in (*range(9), 16, 32, 63)):
        is_unmapped = offset not in readable | writable
        assert await host.read(offset, refused=is_unmapped) == 0 or offset in readable
        if offset not in writable:
            await host.write(offset, 2**32 - 1, refused=True)
    for offset in writable:
        await host.write(offset, 0xFF_FFFF, 3, refused=True)
    assert await host.status() == REFUSED
    assert await host.run(SIGN, {}) == (0, signature(K, K, 1))
    assert await host.run(KP, {SCALAR: 1}) == (0, G)


@test
async def writes_while_busy_are_refused(bench):
    (host,) = await power_up(bench, "plain")
    await host.start(SIGN, {SCALAR: K, KEY: 3, DIGEST: 5})
    for offset in (SCALAR, SCALAR + 4, X, Y, KEY, DIGEST + 4):
        await host.write(offset, 1, refused=True)
    await host.write(COMMAND, START | KP, refused=True)
    assert await host.status() == BUSY | REFUSED
    assert await host.read(RESULT_X, 8) == 0
    assert await host.finish() == (0, signature(3, K, 5))
    assert await host.run(SIGN, {}) == (OUT_OF_RANGE, (0, 0)), "the nonce is gone"


@test
async def done_waits_to_be_seen_and_the_interrupt_can_be_masked(bench):
    (host,) = await power_up(bench, "plain")
    await host.start(KP, product(K) | {Y: 1})
    await host.write(INTERRUPT, 0)
    await host.settle()
    await host.write(COMMAND, START, refused=True)
    assert (await host.status(), host.irq.value) == (DONE | REFUSED | NOT_ON_CURVE, 0)
    await host.write(INTERRUPT, 1)
    assert await host.finish() == (NOT_ON_CURVE, (0, 0))
    for operation in (1, VERIFY, 7):
        assert await host.run(operation, product(K)) == (UNSUPPORTED, (0, 0))


@test
@on_both
async def reset_in_mid_run(bench, name):
    (host,) = await power_up(bench, name)
    for delay in (0, 37, 400):
        await host.start(KP, product(K))
        await ClockCycles(host.clock, delay + 1)
        assert host.top.u_bus.u_processor.busy_o.value
        if isinstance(host.master, Axi):  # the other models know no reset
            host.master.model.init_write(INTERRUPT, bytes(4))  # these two are cut short
            host.master.model.init_read(STATUS, 4)
        await ClockCycles(host.clock, 2)
        await reset(bench)
        await host.settle()
        assert (await host.status(), await host.read(INTERRUPT), host.irq.value) == (0, 0, 0)
        await ClockCycles(host.clock, 3)
        assert holds_no_number(host)
    await multiplies(host)


@test
@on_both
async def zeroise(bench, name):
    (host,) = await power_up(bench, name)
    await host.start(SIGN, product(K) | {KEY: K, DIGEST: 1})
    await ClockCycles(host.clock, 300)
    await host.write(COMMAND, ZEROISE | START)
    assert await host.finish() == (FAULT, (0, 0))
    assert await host.run(SIGN, {SCALAR: K, DIGEST: 1}) == (OUT_OF_RANGE, (0, 0)), "the key is gone"

    await host.start(KP, product(K))
    host.stall(0)
    await RisingEdge(host.irq)
    assert await host.read(RESULT_X, 8) == LAW.mul(K, G)[0]
    await host.write(SCALAR, K, 8)
    await host.write(COMMAND, ZEROISE)
    await host.settle()
    assert (await host.status() & DONE, await host.read(RESULT_X, 8), host.irq.value) == (0, 0, 0)
    await ClockCycles(host.clock, 3)
    assert holds_no_number(host)


@test
async def a_job_that_follows_an_aborted_one_is_right(bench):
    (host,) = await power_up(bench, "plain")
    host.stall(0)
    units = host.top.u_bus.u_processor.u_datapath.u_units
    for unit in (units.u_multiplier0, units.u_inverter0):
        await host.start(KP, product(K))
        while not int(unit.start_i.value):  # a bank of multipliers has a bit for each
            await unit.start_i.value_change
        await host.write(COMMAND, ZEROISE)
        assert await host.finish() == (FAULT, (0, 0))
        await multiplies(host)


@test
async def a_flipped_bit_of_the_scalar_is_a_fault(bench):
    (host,) = await power_up(bench, "guarded")
    host.stall(0)
    for bit in (0, 1, 14, 23, 30, 31, 32, 33, 39, 40):
        if bit % 2:
            await host.start(KP, product(K))
        else:
            await host.settle()
            await host.write(INTERRUPT, 1)
            await host.write(SCALAR, K, 8)
        await ClockCycles(host.clock, 2 + bit)
        await FallingEdge(host.clock)
        word = host.top.u_bus.u_scalar.g_word[bit // 32].word_q
        word.value = int(word.value) ^ 1 << bit % 32
        assert await host.finish() == (FAULT, (0, 0)), bit
        assert host.top.u_bus.u_processor.k_i.value == 0
    await multiplies(host)


@test
async def without_random_bits_there_is_no_result(bench):
    (host,) = await power_up(bench, "guarded", random=False)
    while await host.status() & BUSY:
        pass
    await gather(*(host.write(offset, value, 8) for offset, value in product(K).items()))
    assert await host.read(STATUS) == 0
    await host.write(INTERRUPT, 1)
    await host.write(COMMAND, START | KP)
    assert await host.finish() == (FAULT, (0, 0))
    bench.random_on.value = 1
    await multiplies(host)


@test
async def an_abandoned_wishbone_cycle_spoils_no_other(bench):
    (host,) = await power_up(bench, "plain")
    bus = host.master.model.bus
    for offset, value in product(K).items():
        await host.write(offset, value, 8)
    for offset, is_write in ((KEY, 1), (RESULT_X, 0), (IDENTITY, 0), (WIDTHS, 1)):
        bus.cyc.value, bus.stb.value, bus.we.value, bus.adr.value = 1, 1, is_write, offset // 4
        await RisingEdge(host.clock)
        bus.cyc.value, bus.adr.value, bus.datwr.value = 0, X // 4, 0xBAD  # as if for another slave
        for _ in range(3):
            await RisingEdge(host.clock)
            assert (bus.ack.value, bus.err.value) == (0, 0)
        bus.stb.value = 0
    assert await host.run(KP, {}) == (0, LAW.mul(K, G))
