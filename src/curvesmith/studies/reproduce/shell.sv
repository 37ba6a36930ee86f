// One GF(p) unit behind a core's ports, to measure its area and clock rate alone. It computes nothing
// of use. The modulus comes from k_i, so the unit is programmable, as Tawalbeh's are.
module curvesmith_core
  import curvesmith_pkg::*;
(
    input  logic                  clk_i,
    input  logic                  rst_ni,
    input  logic                  start_i,
    input  logic [ScalarBits-1:0] k_i,
    input  logic [ FieldBits-1:0] x_i,
    input  logic [ FieldBits-1:0] y_i,
    output logic                  busy_o,
    output logic                  done_o,
    output logic [           2:0] status_o,
    output logic [ FieldBits-1:0] x_o,
    output logic [ FieldBits-1:0] y_o
);
  assign {busy_o, status_o, y_o} = '0;

`ifdef MULTIPLIER
  assign done_o = 1'b0;
  curvesmith_multiplier unit (
      .*,
      .a_i      (x_i),
      .b_i      (y_i),
      .modulus_i(k_i[FieldBits-1:0]),
      .result_o (x_o)
  );
`else
  curvesmith_adder unit (
      .*,
      .op_i     (op_e'(k_i[$bits(op_e)-1:0])),
      .a_i      (x_i),
      .b_i      (y_i),
      .modulus_i(k_i[FieldBits-1:0]),
      .result_o (x_o),
      .verdict_o(done_o)
  );
`endif
endmodule
