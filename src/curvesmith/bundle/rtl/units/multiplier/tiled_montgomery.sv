// A pipelined Montgomery multiplier on DSP blocks, for any odd modulus m. It has three tile arrays:
//
//   T = a·b        Q = T·(−1/m) mod R        result = (T + Q·m) / R        R = 2^(Steps·Rows·Tile)
//
// Each array takes the digits of the one before it as they appear, so no quotient digit is waited
// for. The result is below T/R + m. So it is below 2m if both operands are at most
// 2^(Bits − FieldBits)·m, or if one is below 2^FieldBits and the other below 2m. A Fused multiplier
// also takes a + c or a − c + Multiple·m in place of a.
//
// A multiplication may start every Steps·Passes cycles, and its result is valid
// Fused + Steps·Passes + clog2(2·Rows) + 2·Lag + Stages + 3 cycles later.
module curvesmith_multiplier_tiled_montgomery #(
    parameter int FieldBits = 5,     // width of the modulus
    parameter int Bits      = 8,     // width of an operand
    parameter int Tile      = 4,     // bits of a that a DSP block multiplies
    parameter int Long      = Tile,  // bits of b that it multiplies them by
    parameter int Rows      = 1,     // tiles in a digit of a
    parameter int Steps     = 3,     // digits in R
    parameter int Passes    = 1,     // cycles for a digit
    parameter int Guard     = 4,     // bits above each limb of a sum
    parameter int Stages    = 1,     // pipeline stages of the last carry chain
    parameter bit Fused     = 1'b0,  // the pre-adder is built
    parameter int Multiple  = 4      // of m, which keeps a difference positive
) (
    input  logic                                      clk_i,
    input  logic                                      rst_ni,
    input  logic                                      start_i,
    input  curvesmith_pkg::op_e                       op_i,
    input  logic                [           Bits-1:0] a_i,
    input  logic                [           Bits-1:0] b_i,
    input  logic                [           Bits-1:0] c_i,
    input  logic                [      FieldBits-1:0] modulus_i,
    input  logic                [Steps*Rows*Tile-1:0] modulus_inverse_i,  // −1/m mod R
    output logic                [           Bits-1:0] result_o
);
`ifndef ALTERA_RESERVED_QIS  // Quartus Standard has no elaboration tasks
  generate
    if (Steps * Rows * Tile < 2 * Bits - FieldBits) begin : g_illegal_steps
      $error("R must cover the headroom of both operands");
    end
    if (Guard <= $clog2(2 * Rows * Steps + 2)) begin : g_illegal_guard
      $error("Guard must hold the carries of two arrays");
    end
  endgenerate
`endif

  localparam int Digit = Rows * Tile;
  localparam int Wide = Digit + Guard;
  localparam int Limbs = Steps + 1;
  localparam int Interval = Steps * Passes;
  localparam int Lag = Passes + $clog2(2 * Rows) + 1;  // from an array's start to the next array's

  logic start_quotient, start_multiple, product_done, multiple_done;
  logic [Digit-1:0] product_digit, quotient_digit;
  logic [Limbs*Wide-1:0] product, held, multiple, total;
  logic [FieldBits:0] reduced;

  // Of T and Q·m only the upper halves are added, and Q is needed only digit by digit.
  logic unused_quotient_done, unused_multiple_follow;
  logic [Digit-1:0] unused_multiple_digit, unused_lowest_limb;
  logic [(Steps-1)*Digit-1:0] unused_product_low, unused_quotient_low, unused_multiple_low;
  logic [Limbs*Wide-1:0] unused_quotient_high;

  curvesmith_tiled_product #(
      .FieldBits(FieldBits),
      .Bits     (Bits),
      .Tile     (Tile),
      .Long     (Long),
      .Rows     (Rows),
      .Steps    (Steps),
      .Passes   (Passes),
      .Guard    (Guard),
      .Fused    (Fused),
      .Multiple (Multiple)
  ) u_product (
      .clk_i,
      .rst_ni,
      .start_i,
      .op_i,
      .a_i,
      .b_i,
      .c_i,
      .modulus_i,
      .follow_o(start_quotient),
      .digit_o (product_digit),
      .done_o  (product_done),
      .low_o   (unused_product_low),
      .high_o  (product)
  );

  curvesmith_tile_array #(
      .Tile  (Tile),
      .Long  (Long),
      .Rows  (Rows),
      .Steps (Steps),
      .Passes(Passes),
      .Guard (Guard)
  ) u_quotient (
      .clk_i,
      .rst_ni,
      .start_i     (start_quotient),
      .digit_i     (product_digit),
      .stationary_i(modulus_inverse_i),
      .follow_o    (start_multiple),
      .digit_o     (quotient_digit),
      .done_o      (unused_quotient_done),
      .low_o       (unused_quotient_low),
      .high_o      (unused_quotient_high)
  );

  curvesmith_tile_array #(
      .Tile  (Tile),
      .Long  (Long),
      .Rows  (Rows),
      .Steps (Steps),
      .Passes(Passes),
      .Guard (Guard)
  ) u_multiple (
      .clk_i,
      .rst_ni,
      .start_i     (start_multiple),
      .digit_i     (quotient_digit),
      .stationary_i((Steps * Digit)'(modulus_i)),
      .follow_o    (unused_multiple_follow),
      .digit_o     (unused_multiple_digit),
      .done_o      (multiple_done),
      .low_o       (unused_multiple_low),
      .high_o      (multiple)
  );

  curvesmith_hold #(
      .Bits    (Limbs * Wide),
      .Delay   (2 * Lag),
      .Interval(Interval),
      .Stable  (Interval)
  ) u_hold (
      .clk_i,
      .rst_ni,
      .valid_i(product_done),
      .value_i(product),
      .value_o(held)
  );

  // The low halves add up to 0 or to R. In the second case their top digits, which are in the lowest
  // limb, add up to at least 2^Digit − 1; so with one more, that limb carries exactly then.
  genvar j;
  generate
    for (j = 0; j < Limbs; j++) begin : g_limb
      logic [Wide-1:0] sum_q;
      always_ff @(posedge clk_i)
        if (multiple_done) sum_q <= held[j*Wide+:Wide] + multiple[j*Wide+:Wide] + Wide'(j == 0);
      assign total[j*Wide+:Wide] = sum_q;
    end
  endgenerate

  curvesmith_resolve #(
      .Limb  (Digit),
      .Limbs (Limbs),
      .Guard (Guard),
      .Bits  (Digit + FieldBits + 1),
      .Stages(Stages),
      .Steady(Interval >= Stages)
  ) u_resolve (
      .clk_i,
      .limbs_i(total),
      .value_o({reduced, unused_lowest_limb})
  );

  assign result_o = Bits'(reduced);

`ifndef SYNTHESIS
  curvesmith_unit_checker #(
      .Interval(Interval),
      .Reads   (32'(Fused) + 2 * Lag + Interval),
      .Bits    (FieldBits)
  ) u_checker (
      .clk_i,
      .rst_ni,
      .start_i,
      .checked_i(a_i != '0),
      .modular_i(1'b1),
      .modulus_i
  );
`endif
endmodule
