// The scalar multiple kP on an elliptic curve: a statically scheduled, microcoded processor.
//
// Raise start_i for one cycle while busy_o is low, and hold k_i, x_i and y_i until done_o. A start
// while busy is ignored. status_o, x_o and y_o are valid from done_o to the next start; x_o and y_o
// are zero unless the status is 0.
//
// A microword passes through two stages. In `decode` it reads the flags and turns them into
// register addresses; in `execute`, one cycle later, operands move to the units and results to the
// registers. Nothing stalls: the compiler has placed every read and write in its cycle.
module curvesmith_core (
    input  logic                                  clk_i,
    input  logic                                  rst_ni,
    input  logic                                  start_i,
    input  logic [                           2:0] op_i,  // if several operations
    input  logic [curvesmith_pkg::ScalarBits-1:0] k_i,
    input  logic [ curvesmith_pkg::FieldBits-1:0] x_i,
    input  logic [ curvesmith_pkg::FieldBits-1:0] y_i,
    output logic                                  busy_o,
    output logic                                  done_o,
    output logic [                           2:0] status_o,
    output logic [ curvesmith_pkg::FieldBits-1:0] x_o,
    output logic [ curvesmith_pkg::FieldBits-1:0] y_o
);
  curvesmith_pkg::word_t  word;
  curvesmith_pkg::flags_t flags;
  logic accept, decode, comparison;

  assign accept = start_i && !busy_o;

  curvesmith_sequencer u_sequencer (
      .clk_i,
      .rst_ni,
      .start_i (accept),
      .flags_i (flags),
      .word_o  (word),
      .decode_o(decode),
      .busy_o,
      .done_o
  );

  curvesmith_control u_control (
      .clk_i,
      .rst_ni,
      .clear_i     (accept),
      .decode_i    (decode),
      .control_i   (word.control),
      .verdict_i   (word.verdict),
      .comparison_i(comparison),
      .operation_i (op_i),  // if several operations
      .operation_i (3'd0),  // unless several operations
      .k_i,
      .flags_o     (flags),
      .status_o
  );

  curvesmith_datapath u_datapath (
      .clk_i,
      .rst_ni,
      .clear_i     (accept),
      .decode_i    (decode),
      .issues_i    (word.issues),
      .writes_i    (word.writes),
      .comparer_i  (word.verdict.unit),
      .flags_i     (flags),
      .release_i   (status_o == curvesmith_pkg::StatusOk),
      .x_i,
      .y_i,
      .comparison_o(comparison),
      .x_o,
      .y_o
  );

  logic unused_flow;
  assign unused_flow = ^word.flow;
endmodule
