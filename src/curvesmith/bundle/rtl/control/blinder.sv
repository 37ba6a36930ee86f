// Blinds a secret k as K = r·N + k, for a fresh random r and a multiple N of the order, and hands out the
// bits of K. It reads k a bit at a time, where the caller holds it. Whatever it stores of k or of K is a
// sharing: four bits, of which three are random, whose XOR is the value.
//
// mode_i names the secret, as program/masked.py has it. For a nonce, N is the order itself. So it is with
// the top bit of mode_i set, and bit_o then gives K from the lowest bit up while gathers_o is high.
//
// K has Size bits, and is ready Fill + Size + 4 cycles after recode_i. digit_o is then a sharing of its top
// bit. Each next_i moves one bit down, and from the lowest back to the top. change_o is a sharing of the
// XOR of this bit and the one before. Size cycles of wipe_i clear everything.
module curvesmith_blinder #(
    parameter int Size      = curvesmith_pkg::BlindedBits,   // of K
    parameter int Short     = curvesmith_pkg::ShortBlinder,  // bits of r
    parameter int Long      = curvesmith_pkg::LongBlinder,   // bits of r for a nonce of several limbs
    parameter int PlaceBits = $clog2(Size)
) (
    input  logic                 clk_i,
    input  logic                 rst_ni,
    input  logic                 recode_i,
    input  logic [          3:0] mode_i,
    input  logic                 next_i,
    input  logic                 wipe_i,
    input  logic [         31:0] fresh_i,
    output logic [PlaceBits-1:0] place_o,     // for secret_bits, which gives the next five
    input  logic [          5:0] secrets_i,
    input  logic                 order_i,
    input  logic                 group_i,
    input  logic                 quarter_i,
    input  logic                 too_long_i,
    output logic [          3:0] digit_o,
    output logic [          3:0] change_o,
    output logic                 outside_o,   // k is not from 1 to n − 1
    output logic                 too_long_o,  // k is a nonce with too many bits
    output logic                 gathers_o,
    output logic                 bit_o,
    output logic [         22:0] state_o      // to compare with the other blinder's
);
`ifndef ALTERA_RESERVED_QIS  // Quartus Standard has no elaboration tasks
  generate
    if (Short < 2 || Long < Short || Size <= Long || Size <= curvesmith_pkg::ScalarBits) begin : g_illegal
      $error("Short must be from 2 to Long, and Size must hold the blinded secret");
    end
  endgenerate
`endif

  localparam int Fill = (Long + 31) / 32;
  localparam int Secrets = 6;
  localparam logic [7:0] Used = curvesmith_pkg::BlindedSecrets;
  localparam logic [2:0] Nonce = 3'd3, Clamped = 3'd5, Order = 3'd6;
  localparam logic [PlaceBits-1:0] Top = PlaceBits'(Size - 1);

  function automatic logic [3:0] shared(input logic value, input logic [2:0] masks);
    shared = {masks, value ^ (^masks)};
  endfunction

  // ---- The phases: r is drawn; a bit passes three stages in each cycle; the top digit is fetched.

  logic [Fill-1:0] filling_q;
  logic [PlaceBits-1:0] place_q, address_q;  // in the end, of digit_q and of the digit after it
  logic [2:0] secret_q;
  logic limbs_q, reading_q, choosing_q, adding_q, added_q, wiped_q, restart, advance;

  assign restart = recode_i || wipe_i || wiped_q;
  assign advance = next_i || (added_q && !adding_q);

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      {filling_q, reading_q, choosing_q, adding_q, added_q, limbs_q, secret_q, place_q} <= '0;
      wiped_q <= 1'b1;  // so the first cycle clears what has no reset
    end else begin
      filling_q <= wipe_i ? '0 : Fill'({filling_q, recode_i});
      reading_q <= !wipe_i && (filling_q[Fill-1] || (reading_q && place_q != Top));
      {choosing_q, adding_q, added_q} <= wipe_i ? 3'b0 : {reading_q, choosing_q, adding_q};
      wiped_q <= wipe_i;
      if (restart) {limbs_q, secret_q} <= recode_i && !wipe_i ? mode_i : '0;

      if (restart) place_q <= '0;
      else if (reading_q) place_q <= place_q + 1'b1;
      else if (advance) place_q <= address_q;
    end
  end

  // With no reset, this can be the address register of a block RAM.
  always_ff @(posedge clk_i) begin
    if ((recode_i || wiped_q) && !wipe_i) address_q <= '0;
    else if (wipe_i || advance) address_q <= address_q == '0 ? Top : address_q - 1'b1;
    else if (adding_q && choosing_q) address_q <= address_q + 1'b1;
  end

  // ---- Stage 1: a bit of each secret, of N and of n

  logic [4*Secrets-1:0] read_q;
  logic multiple_q, order_q;

  assign place_o = place_q;

  genvar s;
  generate
    for (s = 0; s < Secrets; s++) begin : g_secret
      always_ff @(posedge clk_i) begin
        read_q[4*s+:4] <= reading_q && Used[s] && secret_q == 3'(s) ? shared(secrets_i[s], fresh_i[2:0]) : '0;
      end
    end
  endgenerate

  always_ff @(posedge clk_i) begin
    order_q    <= reading_q && order_i;
    multiple_q <= reading_q && (Used[Clamped] && secret_q == Clamped ? quarter_i :
                                limbs_q || Used[Nonce] && secret_q == Nonce ? order_i : group_i);
    too_long_o <= !wipe_i && Used[Nonce] && secret_q == Nonce && too_long_i;
  end

  // ---- Stage 2: a bit of r·N, from a serial-parallel multiplier in carry-save form

  localparam logic [Long-1:0] ShortMask = Long'({Short{1'b1}});

  logic [Long-1:0] r_q, sum_q, carry_q, row, upper;
  logic [3:0] chosen_q;
  logic order_again_q, is_order;

  assign is_order = Used[Order] && secret_q == Order;
  assign row = !multiple_q ? '0 : secret_q == Nonce ? r_q : r_q & ShortMask;
  assign upper = sum_q >> 1;

  always_ff @(posedge clk_i) begin
    if (wipe_i || is_order) r_q <= Long'(!wipe_i);
    else if (filling_q != '0) r_q <= Long'({r_q, fresh_i});

    sum_q         <= choosing_q ? row ^ upper ^ carry_q : '0;
    carry_q       <= choosing_q ? row & upper | (row | upper) & carry_q : '0;
    chosen_q      <= choosing_q ? shared(^read_q, fresh_i[5:3]) : '0;
    order_again_q <= choosing_q && order_q;
  end

  // ---- Stage 3: a bit of K, and the comparisons of k with 0 and n

  logic [3:0] digits_q[Size];
  logic [3:0] spill_q, nonzero_q, below_q, digit_q, previous_q;
  logic k, spill;

  assign k = ^chosen_q;
  assign spill = ^spill_q;
  assign bit_o = adding_q && (k ^ sum_q[0] ^ spill);
  assign gathers_o = adding_q && limbs_q;

  always_ff @(posedge clk_i) begin
    if (restart) begin
      {spill_q, nonzero_q, below_q} <= '0;
    end else if (adding_q) begin
      spill_q   <= shared(k && sum_q[0] || (k || sum_q[0]) && spill, fresh_i[8:6]);
      nonzero_q <= shared(k || ^nonzero_q, fresh_i[11:9]);
      below_q   <= shared(k == order_again_q ? ^below_q : order_again_q, fresh_i[14:12]);
    end
  end

  always_ff @(posedge clk_i) begin
    if (adding_q || wipe_i) digits_q[address_q] <= wipe_i ? '0 : shared(bit_o, fresh_i[17:15]);
  end

  // With both kinds of reset, digit_q cannot become a block RAM's output, which would be too slow.
  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) {previous_q, digit_q} <= '0;
    else if (restart) {previous_q, digit_q} <= '0;
    else if (advance) {previous_q, digit_q} <= {digit_q, digits_q[address_q]};
  end

  assign digit_o   = digit_q;
  assign change_o  = digit_q ^ previous_q;
  assign outside_o = !(^nonzero_q && ^below_q);

  // Whether an upset of one of these changes K depends on k, so it must be found whether it does or not.
  assign state_o = wiped_q ? '0 : {
    ^filling_q, reading_q, choosing_q, adding_q, added_q, limbs_q, secret_q, order_q, order_again_q, ^nonzero_q,
    ^below_q, spill, k, ^read_q, gathers_o, bit_o, ^place_q, ^digit_q, ^previous_q, multiple_q,
    ^address_q
  };

  logic unused_bits;
  assign unused_bits = ^fresh_i[31:18];

`ifndef SYNTHESIS
  always @(posedge clk_i) begin
    if (next_i || recode_i)
      assert (wipe_i || {filling_q, reading_q, choosing_q, adding_q, added_q} == '0)
      else $fatal(1, "the blinder is used before it has ended");
  end
`endif
endmodule
