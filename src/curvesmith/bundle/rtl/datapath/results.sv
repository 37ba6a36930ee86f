// What the microcode leaves for one job: its results, and the scalar that its digit unit recodes.
//
// The results are zero from reset or clear_i until they are stored, so a refused job shows nothing.
//
// A Protected unit keeps a parity bit for each 16 bits of a result. It is taken from the operands as
// they leave the registers, so it covers their way through a buffer: the microcode tests what the
// registers hold, and would not see a fault there. The scalar has the same. damaged_o shows a damaged result
// at once, and noticed_o either kind two cycles later.
module curvesmith_results (
    input  logic                                  clk_i,
    input  logic                                  rst_ni,
    input  logic                                  clear_i,
    input  logic                                  wipe_i,
    input  logic                                  release_i,     // the job's status is 0
    input  logic                                  output_i,      // a_i and b_i become the pair of results
    input  logic                                  set_scalar_i,  // a_i takes the place of k_i
    input  logic                                  next_store_i,  // if Buffered: either comes in the next cycle
    input  logic [curvesmith_pkg::SourceBits-1:0] pair_i,
    input  logic [ curvesmith_pkg::FieldBits-1:0] a_i,
    input  logic [ curvesmith_pkg::FieldBits-1:0] b_i,
    input  logic [ curvesmith_pkg::FieldBits-1:0] read_a_i,      // a_i as it enters any buffer
    input  logic [ curvesmith_pkg::FieldBits-1:0] read_b_i,
    input  logic [ curvesmith_pkg::FieldBits-1:0] read_mask_i,   // which is on both of those
    input  logic [curvesmith_pkg::ScalarBits-1:0] k_i,
    output logic [curvesmith_pkg::ScalarBits-1:0] scalar_o,
    output curvesmith_pkg::results_t              results_o,
    output logic                                  damaged_o,
    output logic                                  noticed_o
);
  localparam int FieldBits = curvesmith_pkg::FieldBits;
  localparam int ScalarBits = curvesmith_pkg::ScalarBits;
  localparam int SourceBits = curvesmith_pkg::SourceBits;
  localparam int Results = curvesmith_pkg::Results;
  localparam int Groups = (FieldBits + 15) / 16;

  // ---- The scalar

  logic [FieldBits-1:0] scalar_q;
  logic [1:0] awake_q;
  logic computed_q, awake, clear, store;

  always_ff @(posedge clk_i) begin
    if (clear || wipe_i) {computed_q, scalar_q} <= '0;
    else if (set_scalar_i) {computed_q, scalar_q} <= {1'b1, a_i};
  end

  // A Protected core's blinder reads k_i by itself.
  assign scalar_o = curvesmith_pkg::ComputedScalars && (computed_q || curvesmith_pkg::Protected) ? ScalarBits'(scalar_q) : k_i;

  // ---- The results

  function automatic logic [Groups-1:0] parities(input logic [FieldBits-1:0] value);
    logic [16*Groups-1:0] padded;
    padded = (16 * Groups)'(value);
    for (int g = 0; g < Groups; g++) parities[g] = ^padded[16*g+:16];
  endfunction

  logic [2*Groups-1:0] read_parities, read_parities_q, arriving;
  logic [(Results+1)*Groups-1:0] wrong, wrong_q;  // the scalar's are last
  logic [Groups-1:0] scalar_parities_q;

  // Reset reaches the results through their synchronous clear: a flip-flop has one such input free,
  // and a second would cost a LUT for each bit.
  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) awake_q <= '0;
    else awake_q <= {awake_q[0], 1'b1};
  end

  assign awake = awake_q[0] || (curvesmith_pkg::Protected && awake_q[1]);  // one flipped bit clears nothing
  assign clear = clear_i || !awake;
  assign store = output_i && release_i;

  genvar r;
  generate
    if (curvesmith_pkg::Protected) begin : g_protected
      assign read_parities = {parities(read_b_i), parities(read_a_i)} ^ {2{parities(read_mask_i)}};
    end else begin : g_plain
      assign read_parities = '0;

      logic unused_operands;
      assign unused_operands = ^{read_a_i, read_b_i, read_mask_i};
    end

    for (r = 0; r < Results; r++) begin : g_result
      logic [FieldBits-1:0] value_q;
      logic [Groups-1:0] parities_q;

      always_ff @(posedge clk_i) begin
        if (clear) begin
          value_q    <= '0;
          parities_q <= '0;
        end else if (store && (Results <= 2 || pair_i == SourceBits'(r / 2))) begin
          value_q    <= r % 2 == 0 ? a_i : b_i;
          parities_q <= arriving[r%2*Groups+:Groups];
        end
      end

      assign results_o[r*FieldBits+:FieldBits] = value_q;
      assign wrong[r*Groups+:Groups] = parities_q ^ parities(value_q);
    end
  endgenerate

  // These have no mask, so they are taken from no other operand.
  always_ff @(posedge clk_i) read_parities_q <= next_store_i ? read_parities : '0;

  assign arriving  = curvesmith_pkg::Buffered ? read_parities_q : read_parities;
  assign damaged_o = curvesmith_pkg::Protected && awake && wrong[Results*Groups-1:0] != '0;

  always_ff @(posedge clk_i) begin
    if (clear || wipe_i) scalar_parities_q <= '0;
    else if (set_scalar_i) scalar_parities_q <= arriving[Groups-1:0];
  end

  assign wrong[Results*Groups+:Groups] =
      curvesmith_pkg::ComputedScalars ? scalar_parities_q ^ parities(scalar_q) : '0;

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) {wrong_q, noticed_o} <= '0;
    else {wrong_q, noticed_o} <= {curvesmith_pkg::Protected && !clear ? wrong : '0, wrong_q != '0};
  end

`ifndef SYNTHESIS
  always @(posedge clk_i) begin
    if (store) assert (2 * 32'(pair_i) < Results) else $fatal(1, "an output goes to a port that does not exist");
  end
`endif
endmodule
