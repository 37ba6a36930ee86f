// The inverse of a Montgomery form, in that form: R² / a. It is 0 for a = 0.
module curvesmith_inverter #(
    parameter int Bits  = curvesmith_pkg::FieldBits,      // width of the modulus
    parameter int Words = curvesmith_pkg::InverterWords,  // cycles of addition in a step
    parameter int Steps = curvesmith_pkg::InverterSteps
) (
    input  logic            clk_i,
    input  logic            rst_ni,
    input  logic            start_i,
    input  logic [Bits-1:0] a_i,
    input  logic [Bits-1:0] b_i,  // if programmable
    input  logic [Bits-1:0] modulus_i,
    output logic [Bits-1:0] result_o
);
  curvesmith_divstep #(Bits, Words, Steps) u_divstep (
      .clk_i,
      .rst_ni,
      .start_i,
      .numerator_i(b_i),  // if programmable
      .numerator_i(curvesmith_pkg::InverterNumerator),  // unless programmable
      .a_i,
      .modulus_i,
      .result_o
  );
endmodule
