// An integer multiplier array, for a stationary operand and one that comes a digit at a time.
//
// A digit is Rows tiles long, and the stationary operand is Steps digits, cut into columns of Long
// bits. Each product of a tile and a column is one DSP block. With several Passes the blocks are
// shared: each serves Passes neighbouring columns in turn, which keeps its wires short.
//
// Cycles count from start_i. With Depth = clog2(2·Rows), and Interval = Steps·Passes:
//
//   1 + s·Passes                 digit s is taken, for Passes cycles; stationary_i stays for all
//   1 + Depth + Passes           follow_o: the start of an array that takes digit_o as its digit_i
//   2 + Depth + (s + 1)·Passes   digit_o is digit s of the product; it then enters low_o from the top
//   2 + Depth + Interval         done_o: low_o has the product's lowest Steps − 1 digits, and high_o
//                                has the rest, which it keeps for an interval
//
// The next multiplication may start after Interval cycles.
module curvesmith_tile_array #(
    parameter int Tile   = 4,  // bits of the digit that a DSP block multiplies
    parameter int Long   = Tile,  // bits of the stationary operand that it multiplies them by
    parameter int Rows   = 1,  // tiles in a digit
    parameter int Steps  = 2,  // digits in an operand; two or more
    parameter int Passes = 1,  // cycles for a digit
    parameter int Guard  = 3,  // bits above each limb: enough for a sum of 2·Rows·Steps + 2 digits
    parameter int Copies = 1   // of the digit in digit_i; each serves neighbouring blocks
) (
    input  logic                                   clk_i,
    input  logic                                   rst_ni,
    input  logic                                   start_i,
    input  logic [           Copies*Rows*Tile-1:0] digit_i,
    input  logic [            Steps*Rows*Tile-1:0] stationary_i,
    output logic                                   follow_o,
    output logic [                  Rows*Tile-1:0] digit_o,
    output logic                                   done_o,
    output logic [        (Steps-1)*Rows*Tile-1:0] low_o,
    output logic [(Steps+1)*(Rows*Tile+Guard)-1:0] high_o         // limbs of a digit, with their guards
);
`ifndef ALTERA_RESERVED_QIS  // Quartus Standard has no elaboration tasks
  generate
    if (Steps < 2 || Rows < 1 || Passes < 1) begin : g_illegal_steps
      $error("Steps must be at least 2, and Rows and Passes at least 1");
    end
    if (Long < Tile || Long >= Steps * Rows * Tile) begin : g_illegal_long
      $error("Long must be at least Tile, and shorter than an operand");
    end
    if (Guard < $clog2(2 * Rows * Steps + 2) || Guard > Rows * Tile) begin : g_illegal_guard
      $error("Guard must hold the carries and fit in a digit");
    end
  endgenerate
`endif

  localparam int Digit = Rows * Tile;
  localparam int Columns = (Steps * Digit + Long - 1) / Long;
  localparam int Blocks = (Columns + Passes - 1) / Passes;  // in a row
  localparam int Depth = $clog2(2 * Rows);
  localparam int Span = Steps * Passes + Depth + 2;
  localparam int Limbs = Steps + 1;
  localparam int Wide = Digit + Guard;
  localparam int TermBits = Limbs * Digit;

  logic [Span:1] age_q;  // bit t: a multiplication started t cycles ago
  logic [Passes-1:0] pass_q;
  logic [Depth:0] summing_q;
  logic [Blocks*Passes*Long-1:0] columns;
  logic [Blocks*Long-1:0] share;
  logic [2*Rows*TermBits-1:0] terms;
  logic [Limbs*Wide-1:0] sums;
  logic clear, step, last;

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) age_q <= '0;
    else age_q <= {age_q[Span-1:1], start_i};
  end

  always_ff @(posedge clk_i) begin
    pass_q    <= start_i ? Passes'(1) : Passes'({pass_q, pass_q[Passes-1]});
    summing_q <= {summing_q[Depth-1:0], pass_q[Passes-1]};
  end

  assign clear    = age_q[Passes+Depth];
  assign follow_o = age_q[Passes+Depth+1];
  assign step     = Passes == 1 || summing_q[Depth];
  assign last     = age_q[Span-1];
  assign done_o   = age_q[Span];

  assign columns = (Blocks * Passes * Long)'(stationary_i);

  genvar r, b, odd, i, j;
  generate
    for (b = 0; b < Blocks; b++) begin : g_share
      curvesmith_word_select #(
          .Bits (Passes * Long),
          .Word (Long),
          .Words(Passes)
      ) u_select (
          .value_i(columns[b*Passes*Long+:Passes*Long]),
          .step_i (pass_q),
          .word_o (share[b*Long+:Long])
      );
    end

    // The products of a row's even columns do not overlap, so they form one term; and so do the odd ones.
    for (r = 0; r < Rows; r++) begin : g_row
      for (b = 0; b < Blocks; b++) begin : g_block
        localparam int Copy = b * Copies / Blocks;
        logic [Tile+Long-1:0] product;
        assign product = (Tile + Long)'(digit_i[Copy*Digit+r*Tile+:Tile]) * (Tile + Long)'(share[b*Long+:Long]);
      end

      for (odd = 0; odd < 2; odd++) begin : g_term
        localparam int Count = (Columns + 1 - odd) / 2;
        logic [Count*2*Long-1:0] products;
        for (i = 0; i < Count; i++) begin : g_column
          localparam int Column = 2 * i + odd;
          logic [Tile+Long-1:0] product_q;
          always_ff @(posedge clk_i)
            if (Passes == 1 || pass_q[Column%Passes]) product_q <= g_block[Column/Passes].product;
          assign products[i*2*Long+:2*Long] = (2 * Long)'(product_q);
        end
        assign terms[(2*r+odd)*TermBits+:TermBits] = TermBits'({TermBits'(0), products} << r * Tile + odd * Long);
      end
    end
  endgenerate

  curvesmith_limb_sum #(
      .Terms(2 * Rows),
      .Limb (Digit),
      .Limbs(Limbs),
      .Guard(Guard)
  ) u_sum (
      .clk_i,
      .terms_i(terms),
      .limbs_o(sums)
  );

  // The accumulator moves down a limb in each step. Only the lowest limb passes its guard on.
  generate
    for (j = 0; j < Limbs; j++) begin : g_limb
      logic [Wide-1:0] total, high_q;
      always_ff @(posedge clk_i) if (last) high_q <= total;
      assign high_o[j*Wide+:Wide] = high_q;
    end

    for (j = 1; j < Steps; j++) begin : g_middle
      logic [Wide-1:0] kept_q;
      always_ff @(posedge clk_i) begin
        if (clear) kept_q <= '0;
        else if (step) kept_q <= g_limb[j+1].total;
      end
      assign g_limb[j].total = kept_q + sums[j*Wide+:Wide];
    end
  endgenerate

  logic [Wide-1:0] lowest_q;
  logic [Guard-1:0] carry_q;
  logic [Steps*Digit-1:0] digits_q;

  assign g_limb[Steps].total = sums[Steps*Wide+:Wide];
  assign g_limb[0].total = lowest_q + sums[Wide-1:0] + Wide'(carry_q);

  always_ff @(posedge clk_i) begin
    if (clear) {lowest_q, carry_q} <= '0;
    else if (step) {lowest_q, carry_q} <= {g_limb[1].total, g_limb[0].total[Digit+:Guard]};
    if (step) digits_q <= (Steps * Digit)'({g_limb[0].total[Digit-1:0], digits_q} >> Digit);
  end

  assign {digit_o, low_o} = digits_q;
endmodule
