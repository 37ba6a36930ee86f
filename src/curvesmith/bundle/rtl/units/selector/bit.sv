// Tests one bit of an integer: bit source_i of a_i, or 0 if a_i has no such bit. The comparison result
// is valid in the cycle after start_i, and a start may come in every cycle.
//
// No later test would notice a wrong bit of a public scalar, so a Voting one keeps three, and takes the majority.
module curvesmith_selector_bit #(
    parameter int Bits       = 8,                          // width of the integer
    parameter int SourceBits = curvesmith_pkg::SourceBits, // width of the bit's index
    parameter bit Voting     = 1'b0
) (
    input  logic                  clk_i,
    input  logic                  start_i,
    input  logic [SourceBits-1:0] source_i,
    input  logic [      Bits-1:0] a_i,
    output logic                  comparison_o
);
`ifndef ALTERA_RESERVED_QIS  // Quartus Standard has no elaboration tasks
  generate
    if (Bits < 1 || SourceBits < 1) begin : g_illegal
      $error("Bits and SourceBits must be positive");
    end
  endgenerate
`endif

  // The integer is spread over the chip. So each group of its bits has a register nearby, which takes the bit
  // if the group has it, and the registers are gathered in the next cycle.
  localparam int LowBits = SourceBits < 4 ? SourceBits : 4;
  localparam int Group = 2 ** LowBits;
  localparam int Groups = (Bits + Group - 1) / Group;
  localparam int Copies = Voting ? 3 : 1;

  logic [Groups*Group-1:0] padded;
  logic [Groups-1:0] taken;
  logic [Copies-1:0] votes;

  assign padded = (Groups * Group)'(a_i);

  genvar i;
  generate
    for (i = 0; i < Groups; i++) begin : g_group
      assign taken[i] = 1'(padded[i*Group+:Group] >> source_i[LowBits-1:0]);
    end

    for (i = 0; i < Copies; i++) begin : g_copy
      (* keep = "true", dont_merge *) logic [Groups-1:0] bits_q;

      (* keep *)
      always_ff @(posedge clk_i) if (start_i) bits_q <= taken & Groups'(1) << (source_i >> LowBits);
      assign votes[i] = bits_q != '0;
    end

    if (Voting) begin : g_voting
      assign comparison_o = votes[0] && votes[1] || (votes[0] || votes[1]) && votes[2];
    end else begin : g_single
      assign comparison_o = votes[0];
    end
  endgenerate
endmodule
