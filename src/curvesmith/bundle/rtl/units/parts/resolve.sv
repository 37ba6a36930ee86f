// Carry propagation: turns limbs with guard bits into a plain number, by adding each guard to the
// limb above it. The latency is Stages cycles.
module curvesmith_resolve #(
    parameter int Limb   = 4,     // bits of a limb, without its guard
    parameter int Limbs  = 2,     // limbs in the number
    parameter int Guard  = 1,     // bits above each limb; at most Limb
    parameter int Bits   = 9,     // enough for the number, and more than Limb
    parameter int Stages = 1,     // pipeline stages of the carry chain
    parameter int Block  = Bits,  // bits of a stage that are added without carry selection
    parameter bit Steady = 1'b0   // the limbs stay for all the stages
) (
    input  logic                          clk_i,
    input  logic [Limbs*(Limb+Guard)-1:0] limbs_i,
    output logic [              Bits-1:0] value_o
);
`ifndef ALTERA_RESERVED_QIS  // Quartus Standard has no elaboration tasks
  generate
    if (Guard > Limb || Bits <= Limb) begin : g_illegal
      $error("Limb must be at least Guard and less than Bits");
    end
  endgenerate
`endif

  localparam int Width = Limbs * Limb;
  localparam int Upper = Bits - Limb;

  logic [Width-1:0] bodies, guards;
  logic [Stages*Limb-1:0] lowest_q;  // nothing is added to it

  genvar j;
  generate
    for (j = 0; j < Limbs; j++) begin : g_limb
      assign bodies[j*Limb+:Limb] = limbs_i[j*(Limb+Guard)+:Limb];
      assign guards[j*Limb+:Limb] = Limb'(limbs_i[j*(Limb+Guard)+Limb+:Guard]);
    end

    if (Upper < Width) begin : g_short
      logic [Width-1:Upper] unused_zeros;
      assign unused_zeros = guards[Width-1:Upper];
    end
  endgenerate

  always_ff @(posedge clk_i) lowest_q <= (Stages * Limb)'({bodies[Limb-1:0], lowest_q} >> Limb);
  assign value_o[Limb-1:0] = lowest_q[Limb-1:0];

  curvesmith_long_sum #(
      .Bits  (Upper),
      .Stages(Stages),
      .Block (Block),
      .Steady(Steady)
  ) u_sum (
      .clk_i,
      .a_i  (Upper'(bodies >> Limb)),
      .b_i  (Upper'(guards)),
      .sum_o(value_o[Bits-1:Limb])
  );
endmodule
