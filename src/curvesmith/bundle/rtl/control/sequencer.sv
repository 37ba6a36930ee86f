// Steps through the microcode.
//
// A word is decoded in its first cycle (decode_o), stays for `pause` more, and then its flow field
// chooses the next word, at no cost in cycles. A call runs its target `repeats` + 1 times, so it is
// both the subroutine call and the counted loop. The compiler sizes the stack, so it cannot
// overflow. done_o comes when the last word has left the execute stage.
//
// A block RAM's word comes late in its cycle, so it goes only to registers: the fetch stage runs one
// cycle ahead of the decode stage. Three things keep that cycle from being lost.
//
//   - A word's flow field is in flow_q as soon as the word leaves the ROM. The ROM stores it with the
//     word before, and a small table has it for the words that a branch, a call or a return reaches.
//   - A branch tests its flag as that is written, a cycle before the flag register shows it. A protected
//     core, whose ROMs lie too far away for that, loses this cycle in each branch.
//   - The first word is a constant, so it is already fetched when start_i comes.
module curvesmith_sequencer (
    input  logic                        clk_i,
    input  logic                        rst_ni,
    input  logic                        start_i,       // only while busy_o is low
    input  logic                        abort_i,       // the job stops, with no done_o
    input  curvesmith_pkg::conditions_t conditions_i,  // each flag, as it will be in the next cycle
    output curvesmith_pkg::word_t       word_o,
    output logic                        decode_o,
    output logic                        busy_o,
    output logic                        done_o
);
  localparam int AddressBits = curvesmith_pkg::MicroAddressBits;
  localparam int FlagAddressBits = curvesmith_pkg::FlagAddressBits;
  localparam int RepeatBits = curvesmith_pkg::RepeatBits;
  localparam int PauseBits = curvesmith_pkg::PauseBits;

  typedef struct packed {
    logic                   again;    // repeats != 0, kept ready because it steers the next fetch
    logic [RepeatBits-1:0]  repeats;
    logic [AddressBits-1:0] entry;
    logic [AddressBits-1:0] resume;
  } frame_t;

  localparam int FrameBits = 1 + RepeatBits + 2 * AddressBits;
  localparam int StackBits = curvesmith_pkg::CallDepth * FrameBits;

  // ---- Fetch

  curvesmith_pkg::word_t stored;
  curvesmith_pkg::flow_t flow_q, target_flow;  // flow_q.pause counts down
  logic [AddressBits-1:0] address_q, address, following, target;
  logic [StackBits-1:0] stack_q;  // the innermost frame is in the low bits
  frame_t top, called, repeated;
  logic running_q, first_q, active, leave, exits, fetch, stops, condition, returns, if_set, if_clear, jumps;

  assign active = start_i || running_q;
  assign leave = active && !flow_q.waits;
  assign exits = leave && flow_q.kind == curvesmith_pkg::FlowExit;
  assign fetch = leave && !exits;
  assign stops = !active || exits || abort_i;

  // Only the flags that some branch tests are selected from.
  always_comb begin
    condition = conditions_i[curvesmith_pkg::FirstTestedFlag];
    for (int i = curvesmith_pkg::FirstTestedFlag + 1; i < 2 ** FlagAddressBits; i++) begin
      if (curvesmith_pkg::TestedFlags[i] && flow_q.condition == FlagAddressBits'(i)) condition = conditions_i[i];
    end
  end

  assign top = stack_q[FrameBits-1:0];
  assign {returns, if_set, if_clear} = flow_q.kind;
  assign jumps = returns || (if_set && if_clear) || (condition ? if_set : if_clear);
  assign following = address_q + 1'b1;
  assign target = !returns ? flow_q.target : top.again ? top.entry : top.resume;
  assign address = jumps ? target : following;

  curvesmith_microcode u_microcode (
      .clk_i,
      .fetch_i  (fetch),
      .address_i(address),
      .word_o   (stored)
  );

  curvesmith_branch_targets u_branch_targets (
      .address_i(target),
      .flow_o   (target_flow)
  );

  logic [PauseBits-1:0] pause_left;
  curvesmith_pkg::flow_t paused_flow, second_flow;
  // These are kept, so that only one multiplexer lies between the ROM and flow_q.
  (* keep *) curvesmith_pkg::flow_t other_flow;
  (* keep *) logic reads_flow;

  assign pause_left = flow_q.pause - 1'b1;
  assign second_flow = curvesmith_pkg::FirstWord[$bits(second_flow)-1:0];
  assign paused_flow = {
    pause_left, flow_q.pause != PauseBits'(1), flow_q.kind, flow_q.condition, flow_q.target, flow_q.repeats
  };
  assign reads_flow = !(stops || flow_q.waits || jumps || first_q);
  assign other_flow = stops ? curvesmith_pkg::FirstFlow
                    : flow_q.waits ? paused_flow
                    : jumps ? target_flow : second_flow;

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      {running_q, first_q, address_q, flow_q} <= {2'b01, AddressBits'(0), curvesmith_pkg::FirstFlow};
    end else begin
      running_q <= !stops;
      flow_q    <= reads_flow ? stored.flow : other_flow;
      if (stops) {first_q, address_q} <= {1'b1, AddressBits'(0)};
      else if (!flow_q.waits) {first_q, address_q} <= {1'b0, address};
    end
  end

  assign called   = {flow_q.repeats != '0, flow_q.repeats, flow_q.target, following};
  assign repeated = {top.repeats != RepeatBits'(1), top.repeats - 1'b1, top.entry, top.resume};

  always_ff @(posedge clk_i) begin
    if (leave && flow_q.kind == curvesmith_pkg::FlowCall) begin
      stack_q <= StackBits'({stack_q, called});
    end else if (leave && flow_q.kind == curvesmith_pkg::FlowReturn) begin
      if (top.again) stack_q[FrameBits-1:0] <= repeated;
      else stack_q <= StackBits'({top, stack_q} >> FrameBits);
    end
  end

  // ---- Decode

  logic fetched_q;
  logic [1:0] exited_q;  // the last word ends in the decode stage; in the execute stage

  always_ff @(posedge clk_i) word_o <= first_q ? curvesmith_pkg::FirstWord : stored;

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      {fetched_q, decode_o, exited_q, busy_o, done_o} <= '0;
    end else if (abort_i) begin
      {fetched_q, decode_o, exited_q, busy_o, done_o} <= '0;
    end else begin
      fetched_q <= fetch;
      decode_o  <= start_i || fetched_q;
      exited_q  <= {exited_q[0], exits};
      busy_o    <= active || exited_q[0];
      done_o    <= exited_q[1];
    end
  end

`ifndef SYNTHESIS
  int depth_q, depth;  // frames on the stack

  assign depth = start_i ? 0 : depth_q;

  always @(posedge clk_i) begin
    if (start_i) assert (!busy_o) else $fatal(1, "the sequencer is started while it runs");
    depth_q <= depth;
    if (leave && !abort_i) begin
      if (flow_q.kind == curvesmith_pkg::FlowCall) begin
        assert (depth < curvesmith_pkg::CallDepth) else $fatal(1, "the call stack overflows");
        depth_q <= depth + 1;
      end else if (flow_q.kind == curvesmith_pkg::FlowReturn) begin
        assert (depth > 0) else $fatal(1, "a return has no call");
        if (!top.again) depth_q <= depth - 1;
      end
      if (if_set != if_clear && !returns) begin
        assert (curvesmith_pkg::TestedFlags[flow_q.condition]) else $fatal(1, "a branch tests a flag that is not wired");
      end
      if (fetch) assert (32'(address) < curvesmith_pkg::Microwords) else $fatal(1, "a jump leaves the microcode");
    end
  end
`endif
endmodule
