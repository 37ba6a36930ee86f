// A statically scheduled, microcoded processor for field arithmetic. The generated tops give it the
// ports that a design uses.
//
// Raise start_i for one cycle while busy_o is low, and hold k_i, x_i and y_i until done_o. A start
// while busy is ignored. status_o and results_o are valid from done_o to the next start; the results
// are zero unless the status is 0.
//
// A microword passes through two stages. In `decode` it reads the flags and turns them into
// register addresses; in `execute`, one cycle later, operands move to the units and results to the
// registers. Nothing stalls: the compiler has placed every read and write in its cycle.
//
// A processor may interleave several Jobs, which start and end together and have one operation. Each has
// its own part of the inputs, of status_o and of results_o.
//
// zeroise_i stops a job, and clears the results and the operands, but not a loaded curve.
//
// A Protected processor has a lockstep copy of its controller, which has a blinder of its own. If the two
// ever differ, or a parity in the datapath fails, the job ends with a fault. The results show nothing
// until the job has ended.
module curvesmith_processor #(
    parameter bit Zeroisable = 1'b1,  // zeroise_i is obeyed; a Protected processor needs it
    parameter bit Direct     = 1'b1,  // a damaged result shows as a fault in the same cycle, by a long path
    parameter bit WordPort   = 1'b1   // the operands are written a word at a time, and slots_i is not read
) (
    input  logic                                     clk_i,
    input  logic                                     rst_ni,
    input  logic                                     start_i,
    input  logic [curvesmith_pkg::OperationBits-1:0] op_i,
    input  curvesmith_pkg::scalars_t                 k_i,
    input  curvesmith_pkg::coordinates_t             x_i,
    input  curvesmith_pkg::coordinates_t             y_i,
    input  curvesmith_pkg::group_slots_t             slots_i,
    input  logic                                     operand_write_i,
    input  logic [     curvesmith_pkg::SlotBits+4:0] operand_address_i,
    input  logic [                             31:0] operand_data_i,
    input  logic                                     zeroise_i,
    input  logic [                             31:0] random_i,
    input  logic                                     random_valid_i,
    output logic                                     random_ready_o,
    output logic                                     busy_o,
    output logic                                     done_o,
    output curvesmith_pkg::statuses_t                status_o,
    output curvesmith_pkg::group_results_t           results_o
);
  localparam int Bits = curvesmith_pkg::FieldBits;
  localparam int Slots = curvesmith_pkg::Slots;
  localparam int Jobs = curvesmith_pkg::Jobs;
  localparam int InputBits = curvesmith_pkg::Inputs * Bits;
  localparam bit Protected = curvesmith_pkg::Protected;
  localparam int Copies = Protected ? 2 : 1;

`ifndef ALTERA_RESERVED_QIS  // Quartus Standard has no elaboration tasks
  generate
    if (Protected && (!Zeroisable || Jobs > 1)) begin : g_illegal
      $error("a Protected processor must be Zeroisable, and runs one job at a time");
    end
  endgenerate
`endif

  curvesmith_pkg::group_results_t results;
  curvesmith_pkg::group_inputs_t inputs;
  curvesmith_pkg::scalars_t scalar;
  logic [Slots*Bits-1:0] operands;
  logic [Bits-1:0] factor;
  logic [Copies*curvesmith_pkg::BlinderBits-1:0] digits;
  logic [curvesmith_pkg::BlindedBits-1:0] blinded;
  logic comparison, misread, damaged, operands_damaged, seeded, alarm;

  genvar j, c;
  generate
    for (j = 0; j < Jobs; j++) begin : g_job
      assign inputs[j*InputBits+:InputBits] = {
        WordPort ? operands : slots_i[j*Slots*Bits+:Slots*Bits],
        factor,
        Bits'(k_i[j*curvesmith_pkg::ScalarBits+:curvesmith_pkg::ScalarBits]),
        y_i[j*Bits+:Bits],
        x_i[j*Bits+:Bits]
      };
    end

    for (c = 0; c < Copies; c++) begin : g_copy
      curvesmith_pkg::issues_t issues;
      curvesmith_pkg::writes_t writes;
      curvesmith_pkg::flags_t flags;
      curvesmith_pkg::word_t decoded;
      logic [curvesmith_pkg::UnitBits-1:0] comparer;
      logic [curvesmith_pkg::AddressBits-1:0] wipe_address;
      curvesmith_pkg::statuses_t status;
      logic [Jobs-1:0] unreported;
      logic accept, decode, parity, wipe, flush, discard, busy, done;

      curvesmith_controller #(
          .Zeroisable(Zeroisable)
      ) u_controller (
          .clk_i,
          .rst_ni,
          .start_i,
          .operation_i   (op_i),
          .k_i           (scalar),
          .order_i       (operands[curvesmith_pkg::OrderSlot*Bits+:Bits]),
          .comparison_i  (comparison),
          .blinder_i     (digits[c*curvesmith_pkg::BlinderBits+:curvesmith_pkg::BlinderBits]),
          .seeded_i      (seeded),
          .zeroise_i,
          .alarm_i       (alarm),
          .accept_o      (accept),
          .decode_o      (decode),
          .issues_o      (issues),
          .writes_o      (writes),
          .comparer_o    (comparer),
          .flags_o       (flags),
          .release_o     (unreported),
          .decoded_o     (decoded),
          .parity_o      (parity),
          .wipe_o        (wipe),
          .wipe_address_o(wipe_address),
          .flush_o       (flush),
          .discard_o     (discard),
          .busy_o        (busy),
          .done_o        (done),
          .status_o      (status)
      );

      if (c > 0) begin : g_lockstep
        logic unused_fields;  // they are compared as parts of `decoded`
        assign unused_fields = ^{issues, writes, comparer};
      end
    end
  endgenerate

  curvesmith_datapath u_datapath (
      .clk_i,
      .rst_ni,
      .clear_i       (g_copy[0].accept || g_copy[0].discard),
      .decode_i      (g_copy[0].decode),
      .issues_i      (g_copy[0].issues),
      .writes_i      (g_copy[0].writes),
      .comparer_i    (g_copy[0].comparer),
      .flags_i       (g_copy[0].flags),
      .release_i     (g_copy[0].unreported),
      .k_i,
      .inputs_i      (inputs),
      .blinded_i     (blinded),
      .wipe_i        (g_copy[0].wipe),
      .wipe_address_i(g_copy[0].wipe_address),
      .flush_i       (g_copy[0].flush),
      .misread_o     (misread),
      .damaged_o     (damaged),
      .scalar_o      (scalar),
      .comparison_o  (comparison),
      .results_o     (results)
  );

  curvesmith_operands u_operands (
      .clk_i,
      .rst_ni,
      .clear_i  (Zeroisable && zeroise_i),
      .write_i  (operand_write_i && !busy_o),
      .address_i(operand_address_i),
      .data_i   (operand_data_i),
      .values_o (operands),
      .damaged_o(operands_damaged)
  );

  generate
    if (Protected) begin : g_protected
      localparam int StateBits = curvesmith_pkg::MicrowordBits + curvesmith_pkg::AddressBits + 12
          + curvesmith_pkg::FlagStride * 2 ** curvesmith_pkg::FlagAddressBits;

      logic [2*StateBits-1:0] states;
      logic [7:0] modes;
      logic [1:0] recodes, nexts;
      logic doubtful;

      for (c = 0; c < Copies; c++) begin : g_compared
        assign states[c*StateBits+:StateBits] = {
          g_copy[c].decoded, g_copy[c].flags, g_copy[c].wipe_address, g_copy[c].status,
          g_copy[c].accept, g_copy[c].decode, g_copy[c].unreported, g_copy[c].busy, g_copy[c].done,
          g_copy[c].parity, g_copy[c].wipe, g_copy[c].flush, g_copy[c].discard
        };
        assign recodes[c] = g_copy[c].decoded.control.op == curvesmith_pkg::ControlRecode;
        assign nexts[c] = g_copy[c].decoded.control.op == curvesmith_pkg::ControlNextDigit;
        assign modes[4*c+:4] = g_copy[c].decoded.control.immediate[3:0];
      end

      curvesmith_protection #(
          .StateBits(StateBits)
      ) u_protection (
          .clk_i,
          .rst_ni,
          .random_i,
          .random_valid_i,
          .random_ready_o,
          .busy_i    (g_copy[0].busy),
          .states_i  (states),
          .wrong_i   (misread || (WordPort && operands_damaged)),
          .recodes_i (recodes),
          .nexts_i   (nexts),
          .modes_i   (modes),
          .wipes_i   ({g_copy[1].wipe, g_copy[0].wipe}),
          .k_i,
          .computed_i(scalar),
          .slots_i   (inputs[4*Bits+:Slots*Bits]),
          .seeded_o  (seeded),
          .factor_o  (factor),
          .digits_o  (digits),
          .blinded_o (blinded),
          .alarm_o   (alarm)
      );

      // The alarm takes three cycles to act, so what the caller may read in the meantime is checked directly.
      assign doubtful = alarm || (Direct && damaged) || g_copy[0].status != g_copy[1].status ||
                        g_copy[0].discard != g_copy[1].discard || g_copy[0].busy != g_copy[1].busy;
      assign busy_o = g_copy[0].busy || g_copy[1].busy;
      assign done_o = g_copy[0].done && g_copy[1].done;
      assign status_o = doubtful ? 3'(curvesmith_pkg::StatusFault) : g_copy[0].status;
      assign results_o = !busy_o && !(Direct ? doubtful : alarm) ? results : '0;
    end else begin : g_plain
      assign {busy_o, done_o, status_o} = {g_copy[0].busy, g_copy[0].done, g_copy[0].status};
      assign results_o = results;
      assign {random_ready_o, seeded, digits, blinded, factor, alarm} = '0;

      logic unused_protection;
      assign unused_protection = ^{
        Direct, random_i, random_valid_i, misread, damaged, operands_damaged, g_copy[0].decoded, g_copy[0].parity
      };
    end
  endgenerate
endmodule
