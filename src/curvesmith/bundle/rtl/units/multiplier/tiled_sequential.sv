// A Montgomery multiplier on DSP blocks, for any odd modulus m. One tile array forms three products in turn:
//
//   T = a·b        Q = T·(−1/m) mod R        result = (T + Q·m) / R        R = 2^(Steps·Rows·Tile)
//
// The low digits of each product join the queue of digits in front of the array, so it never waits. The
// result is that of tiled_montgomery, which has three arrays and so three times the adders.
//
// A multiplication may start every 3·Steps·Passes cycles, and its result is valid
// 3·Steps·Passes + clog2(2·Rows) + Stages + 3 cycles later.
module curvesmith_multiplier_tiled_sequential #(
    parameter int FieldBits = 5,     // width of the modulus
    parameter int Bits      = 8,     // width of an operand
    parameter int Tile      = 5,     // bits of a that a DSP block multiplies
    parameter int Long      = Tile,  // bits of b that it multiplies them by
    parameter int Rows      = 1,     // tiles in a digit of a
    parameter int Steps     = 4,     // digits in R
    parameter int Passes    = 1,     // cycles for a digit
    parameter int Guard     = 5,     // bits above each limb of a sum
    parameter int Stages    = 1      // pipeline stages of the last carry chain
) (
    input  logic                       clk_i,
    input  logic                       rst_ni,
    input  logic                       start_i,
    input  logic [           Bits-1:0] a_i,
    input  logic [           Bits-1:0] b_i,
    input  logic [      FieldBits-1:0] modulus_i,
    input  logic [Steps*Rows*Tile-1:0] modulus_inverse_i,  // −1/m mod R
    output logic [           Bits-1:0] result_o
);
  localparam int Digit = Rows * Tile;
  localparam int Width = Steps * Digit;
  localparam int Wide = Digit + Guard;
  localparam int Limbs = Steps + 1;
  localparam int Turn = Steps * Passes;  // cycles of one product
  localparam int Depth = $clog2(2 * Rows);
  localparam int Late = (Depth + 2 + Passes - 1) / Passes;  // steps that a digit spends inside the array
  localparam int Copies = (((Width + Long - 1) / Long + Passes - 1) / Passes + 3) / 4;

`ifndef ALTERA_RESERVED_QIS  // Quartus Standard has no elaboration tasks
  generate
    if (Width < 2 * Bits - FieldBits || Late >= Steps) begin : g_illegal_steps
      $error("R must cover the headroom of both operands, and have more digits than the array holds");
    end
    if (Guard <= $clog2(2 * Rows * Steps + 2)) begin : g_illegal_guard
      $error("Guard must hold the carries of two products");
    end
  endgenerate
`endif

  // ---- The three turns

  logic [Turn:1] age_q;  // bit t: a product began t cycles ago
  logic [2:0] turn_q;  // T, Q or Q·m is entering the array
  logic [Passes-1:0] pass_q;
  logic again_q, feeding_q, discarding_q, begins;

  assign begins = start_i || again_q;

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      {age_q, turn_q, again_q, feeding_q, discarding_q} <= '0;
    end else begin
      age_q   <= {age_q[Turn-1:1], begins};
      again_q <= age_q[Turn-1] && !turn_q[2];
      if (begins) turn_q <= start_i ? 3'b001 : turn_q << 1;
      if (age_q[Late*Passes]) feeding_q <= !turn_q[2];
      if (age_q[Turn]) discarding_q <= turn_q[1];
    end
  end

  // ---- The operands

  logic [Width-1:0] queue_q, moved, stationary_q;
  logic [Copies*Digit-1:0] digit;
  logic [Digit-1:0] product_digit;
  logic shift;

  assign shift = Passes == 1 || pass_q[Passes-1];

  always_comb begin
    moved = queue_q >> Digit;
    if (feeding_q) moved[(Steps-1-Late)*Digit+:Digit] = product_digit;
  end

  always_ff @(posedge clk_i) begin
    pass_q <= start_i ? Passes'(1) : Passes'({pass_q, pass_q[Passes-1]});
    if (start_i) queue_q <= Width'(a_i);
    else if (shift) queue_q <= moved;
    if (begins) stationary_q <= !again_q ? Width'(b_i) : turn_q[0] ? modulus_inverse_i : Width'(modulus_i);
  end

  assign digit[Digit-1:0] = queue_q[Digit-1:0];

  genvar copy, j;
  generate
    // DSP blocks lie far apart, so each four have a register of their own, which synthesis must not merge.
    for (copy = 1; copy < Copies; copy++) begin : g_copy
      (* keep = "true", dont_merge *) logic [Digit-1:0] digit_q;

      (* keep *)
      always_ff @(posedge clk_i) if (start_i || shift) digit_q <= start_i ? Digit'(a_i) : moved[Digit-1:0];
      assign digit[copy*Digit+:Digit] = digit_q;
    end
  endgenerate

  // ---- The array, and the sum of the upper halves of T and Q·m

  logic [Limbs*Wide-1:0] upper, total;
  logic [FieldBits:0] reduced;
  logic [Width-Digit-1:0] unused_low;
  logic [Digit-1:0] unused_lowest_limb;
  logic done, unused_follow;

  curvesmith_tile_array #(
      .Tile  (Tile),
      .Long  (Long),
      .Rows  (Rows),
      .Steps (Steps),
      .Passes(Passes),
      .Guard (Guard),
      .Copies(Copies)
  ) u_array (
      .clk_i,
      .rst_ni,
      .start_i     (begins),
      .digit_i     (digit),
      .stationary_i(stationary_q),
      .follow_o    (unused_follow),
      .digit_o     (product_digit),
      .done_o      (done),
      .low_o       (unused_low),
      .high_o      (upper)
  );

  // The lowest limb starts at 1, so that it carries exactly if the low halves add up to R and not to 0.
  logic clear_q;
  always_ff @(posedge clk_i) clear_q <= age_q[Depth] && turn_q[1];

  generate
    for (j = 0; j < Limbs; j++) begin : g_limb
      logic [Wide-1:0] sum_q;
      always_ff @(posedge clk_i) begin
        if (clear_q) sum_q <= Wide'(j == 0);
        else if (done && !discarding_q) sum_q <= sum_q + upper[j*Wide+:Wide];
      end
      assign total[j*Wide+:Wide] = sum_q;
    end
  endgenerate

  curvesmith_resolve #(
      .Limb  (Digit),
      .Limbs (Limbs),
      .Guard (Guard),
      .Bits  (Digit + FieldBits + 1),
      .Stages(Stages),
      .Steady(Turn > Stages)
  ) u_resolve (
      .clk_i,
      .limbs_i(total),
      .value_o({reduced, unused_lowest_limb})
  );

  assign result_o = Bits'(reduced);

`ifndef SYNTHESIS
  curvesmith_unit_checker #(
      .Interval(3 * Turn),
      .Reads   (2 * Turn),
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
