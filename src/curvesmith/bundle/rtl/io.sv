// Brings the input point and the constants into the registers, and holds the result.
//
// result_o is valid in the cycle after load_i. The outputs are zero from reset or clear_i until
// store_i, so a refused job shows nothing.
module curvesmith_io (
    input  logic                                    clk_i,
    input  logic                                    rst_ni,
    input  logic                                    clear_i,
    input  logic                                    load_i,
    input  logic                                    store_i,
    input  logic [  curvesmith_pkg::SourceBits-1:0] source_i,  // 0 is x_i, 1 is y_i, then the constants
    input  logic [   curvesmith_pkg::FieldBits-1:0] a_i,
    input  logic [   curvesmith_pkg::FieldBits-1:0] b_i,
    input  logic [   curvesmith_pkg::FieldBits-1:0] x_i,
    input  logic [   curvesmith_pkg::FieldBits-1:0] y_i,
    output logic [curvesmith_pkg::RegisterBits-1:0] result_o,
    output logic [   curvesmith_pkg::FieldBits-1:0] x_o,
    output logic [   curvesmith_pkg::FieldBits-1:0] y_o
);
  localparam int Bits = curvesmith_pkg::RegisterBits;
  localparam int SourceBits = curvesmith_pkg::SourceBits;

  logic [SourceBits-1:0] source_q;
  logic [Bits-1:0] constant;
  logic awake_q;

  always_ff @(posedge clk_i) if (load_i) source_q <= source_i;

  curvesmith_constants u_constants (
      .source_i(source_q),
      .value_o (constant)
  );

  assign result_o = source_q == SourceBits'(0) ? Bits'(x_i) : source_q == SourceBits'(1) ? Bits'(y_i) : constant;

  // Reset reaches the outputs through their synchronous clear: a flip-flop has one such input free,
  // and a second would cost a LUT for each bit.
  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) awake_q <= 1'b0;
    else awake_q <= 1'b1;
  end

  always_ff @(posedge clk_i) begin
    if (clear_i || !awake_q) begin
      x_o <= '0;
      y_o <= '0;
    end else if (store_i) begin
      x_o <= a_i;
      y_o <= b_i;
    end
  end
endmodule
