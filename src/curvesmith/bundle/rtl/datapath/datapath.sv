// The field units and their registers.
//
// Each unit takes its operands from one issue slot (a read port for each) and returns its result through
// one write port; the package says which. A unit captures its operands in the cycle of its start, and
// its result is valid in one known cycle, in which the microcode writes it. Units are numbered from 1,
// which is the input-output unit; in a microword, 0 means none.
//
// Where the units lie far apart, the datapath is Buffered: operands and results each rest for a cycle on
// their way. A unit then starts a cycle after its operands are read, and a result lands a cycle after
// its write.
module curvesmith_datapath (
    input  logic                                   clk_i,
    input  logic                                   rst_ni,
    input  logic                                   clear_i,         // the results become zero
    input  logic                                   decode_i,
    input  curvesmith_pkg::issues_t                issues_i,
    input  curvesmith_pkg::writes_t                writes_i,
    input  logic [   curvesmith_pkg::UnitBits-1:0] comparer_i,      // whose comparison result is due
    input  curvesmith_pkg::flags_t                 flags_i,
    input  logic [       curvesmith_pkg::Jobs-1:0] release_i,       // the job's status is 0
    input  curvesmith_pkg::scalars_t               k_i,
    input  curvesmith_pkg::group_inputs_t          inputs_i,
    input  logic [curvesmith_pkg::BlindedBits-1:0] blinded_i,
    input  logic                                   wipe_i,          // zero goes to wipe_address_i
    input  logic [curvesmith_pkg::AddressBits-1:0] wipe_address_i,
    input  logic                                   flush_i,         // in a wipe, every arithmetic unit starts
    output logic                                   misread_o,       // anything has failed its parity
    output logic                                   damaged_o,       // a result fails its parity now
    output curvesmith_pkg::scalars_t               scalar_o,        // for the digit source
    output logic                                   comparison_o,
    output curvesmith_pkg::group_results_t         results_o
);
  localparam int FieldBits = curvesmith_pkg::FieldBits;
  localparam int Bits = curvesmith_pkg::RegisterBits;
  localparam int Operands = curvesmith_pkg::Operands;
  localparam int AddressBits = curvesmith_pkg::AddressBits;
  localparam int UnitBits = curvesmith_pkg::UnitBits;
  localparam int OpBits = curvesmith_pkg::OpBits;
  localparam int SourceBits = curvesmith_pkg::SourceBits;
  localparam int Units = curvesmith_pkg::Units;
  localparam int Slots = curvesmith_pkg::IssueSlots;
  localparam int Ports = curvesmith_pkg::WritePorts;
  localparam logic [8*Units-1:0] SlotOf = curvesmith_pkg::UnitIssueSlots;  // a byte for each unit
  localparam logic [8*Units-1:0] PortOf = curvesmith_pkg::UnitWritePorts;
  localparam int IoSlot = 32'(SlotOf[7:0]);
  localparam int IoPort = 32'(PortOf[7:0]);
  localparam bit Masked = curvesmith_pkg::Protected && curvesmith_pkg::Buffered;

  localparam int CommandBits = 3 * Units + Slots * (OpBits + SourceBits) + Ports * (1 + AddressBits);

  // A source may hold the four shares of a secret bit, so each fourth bit has a parity of its own.
  function automatic logic [3:0] parities(input logic [CommandBits-1:0] value);
    parities = '0;
    for (int i = 0; i < CommandBits; i++) parities[i%4] = parities[i%4] ^ value[i];
  endfunction

  // ---- Decode

  logic [Slots*UnitBits-1:0] starting;  // the unit that each issue slot names
  logic [Slots*OpBits-1:0] ops;
  logic [Slots*SourceBits-1:0] sources;
  logic [Operands*Slots*AddressBits-1:0] read_addresses;
  logic [Ports*UnitBits-1:0] finishing;  // the unit that each write port names
  logic [Ports-1:0] writes;
  logic [Ports*AddressBits-1:0] write_addresses;
  logic [Units:1] starts, due, due_q;
  logic [Units:2] asked, asked_q;

  genvar s, p, u;
  generate
    for (s = 0; s < Slots; s++) begin : g_issue_slot
      curvesmith_issue_slot u_issue_slot (
          .issue_i    (issues_i[s*curvesmith_pkg::IssueBits+:curvesmith_pkg::IssueBits]),
          .flags_i,
          .unit_o     (starting[s*UnitBits+:UnitBits]),
          .op_o       (ops[s*OpBits+:OpBits]),
          .source_o   (sources[s*SourceBits+:SourceBits]),
          .addresses_o(read_addresses[Operands*s*AddressBits+:Operands*AddressBits])
      );
    end

    for (p = 0; p < Ports; p++) begin : g_write_port
      curvesmith_pkg::write_t write;
      logic [AddressBits-1:0] index;

      assign write = writes_i[p*curvesmith_pkg::WriteBits+:curvesmith_pkg::WriteBits];

      curvesmith_flag_select #(
          .Bits (AddressBits),
          .Named(curvesmith_pkg::WriteIndexFlags)
      ) u_index (
          .flags_i,
          .address_i(write.index),
          .value_o  (index)
      );

      assign finishing[p*UnitBits+:UnitBits] = write.unit;
      assign writes[p] = wipe_i || (decode_i && write.unit != '0);  // in a wipe no unit is due, so zero goes in
      assign write_addresses[p*AddressBits+:AddressBits] = wipe_i ? wipe_address_i : write.address + index;
    end

    for (u = 1; u <= Units; u++) begin : g_unit
      localparam int Slot = 32'(SlotOf[8*(u-1)+:8]);
      localparam int Port = 32'(PortOf[8*(u-1)+:8]);

      assign starts[u] = decode_i && starting[Slot*UnitBits+:UnitBits] == UnitBits'(u);
      // A Masked port with nothing to write takes the input-output unit's random number.
      assign due[u] = (Masked && Port == IoPort && !writes[Port] ? u == 1 : finishing[Port*UnitBits+:UnitBits] == UnitBits'(u))
                      && !wipe_i;
      if (u > 1) begin : g_arithmetic
        assign asked[u] = comparer_i == UnitBits'(u);
      end
    end
  endgenerate

  // ---- The buffers. A signal that has passed its buffer, or needs none, is `late`.

  logic [Units:1] late_starts;
  logic [Slots*OpBits-1:0] late_ops;
  logic [Slots*SourceBits-1:0] late_sources;
  logic [Ports-1:0] late_writes;
  logic [Ports*AddressBits-1:0] late_write_addresses;
  logic [Ports*Bits-1:0] write_data, late_write_data;
  logic [Operands*Slots*Bits-1:0] read_data, masked_read_data, late_read_data;
  logic [Bits-1:0] mask;
  logic commands_wrong;

  // A chosen value passes through the buffers that its candidates did, so each is held under a mask. The buffer
  // of the input-output unit's write port has random numbers between its results instead.
  assign masked_read_data = read_data ^ {Operands * Slots{mask}};

  generate
    if (Masked) begin : g_masked
      localparam int RandomBits = FieldBits - 2;  // the random factor's first and last bits are constant

      assign mask = wipe_i ? '0 : Bits'({(Bits / RandomBits + 1) {inputs_i[3*FieldBits+1+:RandomBits]}});
    end else begin : g_unmasked
      assign mask = '0;
    end

    if (curvesmith_pkg::Buffered) begin : g_buffers
      logic [Units:1] starts_q;
      logic [Slots*(OpBits+SourceBits)+Ports*(1+AddressBits)-1:0] commands, commands_q;
      logic [Ports*Bits-1:0] write_data_q;
      logic [Operands*Slots*Bits-1:0] read_data_q;
      logic [Bits-1:0] mask_q;
      logic [3:0] own_parities_q;
      logic [Slots-1:0] issued;

      localparam logic [Ports*Bits-1:0] Others = ~((Ports * Bits)'({Bits{1'b1}}) << IoPort * Bits);

      assign commands = {ops, sources, writes, write_addresses};

      always_ff @(posedge clk_i or negedge rst_ni) begin
        if (!rst_ni) starts_q <= '0;
        else starts_q <= starts;
      end

      always_ff @(posedge clk_i) begin
        commands_q   <= commands;
        own_parities_q <= parities(CommandBits'({starts, commands}));
        mask_q       <= mask;
        write_data_q <= write_data ^ {Ports{mask}} & Others;
      end

      always_comb begin
        issued = '0;
        for (int i = 1; i <= Units; i++) issued = issued | Slots'(starts_q[i]) << SlotOf[8*(i-1)+:8];
      end

      // Straight after its candidate, a chosen value would toggle just as the mask does. The schedule leaves a
      // cycle between them, in which an idle slot holds neither.
      for (s = 0; s < Slots; s++) begin : g_slot
        always_ff @(posedge clk_i) begin
          if (Masked && !issued[s]) read_data_q[s*Operands*Bits+:Operands*Bits] <= '0;
          else read_data_q[s*Operands*Bits+:Operands*Bits] <= masked_read_data[s*Operands*Bits+:Operands*Bits];
        end
      end

      assign {late_starts, late_ops, late_sources, late_writes, late_write_addresses} = {starts_q, commands_q};
      assign late_write_data = write_data_q ^ {Ports{mask_q}} & Others;
      assign late_read_data = read_data_q ^ {Operands * Slots{mask_q}};
      assign commands_wrong = own_parities_q != parities(CommandBits'({starts_q, commands_q}));
    end else begin : g_direct
      assign {late_starts, late_ops, late_sources} = {starts, ops, sources};
      assign {late_writes, late_write_addresses} = {writes, write_addresses};
      assign late_write_data = write_data;
      assign late_read_data = masked_read_data;
      assign commands_wrong = 1'b0;
    end
  endgenerate

  // ---- Execute

  logic [Units:1] starts_q;
  logic [Slots*OpBits-1:0] ops_q;
  logic [Slots*SourceBits-1:0] sources_q;
  logic [Units*Bits-1:0] results;
  logic [Units:2] comparisons;
  logic [3:0] parities_q;
  logic execute_q, executed_q, misread_q, addresses_wrong, stage_wrong, noticed;

  assign stage_wrong = parities_q != parities(CommandBits'({starts_q, ops_q, sources_q, due_q, asked_q}));

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      starts_q  <= '0;
      {execute_q, executed_q, misread_q} <= '0;
    end else begin
      starts_q  <= wipe_i ? {{(Units - 1) {flush_i}}, 1'b0} : late_starts;
      execute_q <= decode_i && !wipe_i;
      executed_q <= curvesmith_pkg::Buffered && execute_q && !wipe_i;
      misread_q <= (execute_q || executed_q) && (addresses_wrong || commands_wrong || stage_wrong);
    end
  end

  always_ff @(posedge clk_i) begin
    ops_q     <= late_ops;
    sources_q <= late_sources;
    parities_q <= parities(CommandBits'({late_starts, late_ops, late_sources, due, asked}));
    due_q     <= due;
    asked_q   <= asked;
  end

  assign misread_o = curvesmith_pkg::Protected && (misread_q || noticed);
  assign comparison_o = |(asked_q & comparisons);

  logic [OpBits-1:0] next_op;
  assign next_op = late_ops[IoSlot*OpBits+:OpBits];

  curvesmith_io u_io (
      .clk_i,
      .rst_ni,
      .clear_i,
      .wipe_i,
      .release_i,
      .start_i      (starts_q[1]),
      .op_i         (curvesmith_pkg::op_e'(ops_q[IoSlot*OpBits+:OpBits])),
      .source_i     (sources_q[IoSlot*SourceBits+:SourceBits]),
      .next_load_i  (next_op == curvesmith_pkg::OpLoad),
      .next_store_i (late_starts[1] && (next_op == curvesmith_pkg::OpOutput || next_op == curvesmith_pkg::OpSetScalar)),
      .next_source_i(late_sources[IoSlot*SourceBits+:SourceBits]),
      .a_i          (late_read_data[Operands*IoSlot*Bits+:Bits]),
      .b_i          (late_read_data[(Operands*IoSlot+1)*Bits+:Bits]),
      .read_a_i     (masked_read_data[Operands*IoSlot*Bits+:FieldBits]),
      .read_b_i     (masked_read_data[(Operands*IoSlot+1)*Bits+:FieldBits]),
      .read_mask_i  (mask[FieldBits-1:0]),
      .k_i,
      .inputs_i,
      .blinded_i,
      .result_o     (results[0+:Bits]),
      .scalar_o,
      .results_o,
      .damaged_o,
      .noticed_o    (noticed)
  );

  curvesmith_units u_units (
      .clk_i,
      .rst_ni,
      .starts_i     (starts_q[Units:2]),
      .ops_i        (ops_q),
      .sources_i    (sources_q),
      .operands_i   (late_read_data),
      .modulus_i    (curvesmith_pkg::Modulus),
      .results_o    (results[Bits+:(Units-1)*Bits]),
      .comparisons_o(comparisons)
  );

  // At most one unit of a port is due in a cycle, so an OR selects its result. An unmasked unit's is zero
  // by itself when it is not due.
  generate
    for (p = 0; p < Ports; p++) begin : g_merge
      for (u = 1; u <= Units; u++) begin : g_unit
        logic [Bits-1:0] own, data;

        assign own = PortOf[8*(u-1)+:8] == 8'(p) && (curvesmith_pkg::UnmaskedUnits[u-1] || due_q[u]) ? results[(u-1)*Bits+:Bits] : '0;
        if (u == 1) begin : g_first
          assign data = own;
        end else begin : g_further
          assign data = own | g_unit[u-1].data;
        end
      end
      assign write_data[p*Bits+:Bits] = g_unit[Units].data;
    end
  endgenerate

  curvesmith_registers #(
      .Bits       (Bits),
      .Depth      (curvesmith_pkg::Registers),
      .AddressBits(AddressBits),
      .Writes     (Ports),
      .Reads      (Operands * Slots),
      .Forwarding (curvesmith_pkg::Forwarding),
      .Memory     (curvesmith_pkg::RegisterMemory)
  ) u_registers (
      .clk_i,
      .write_i          (late_writes),
      .write_addresses_i(late_write_addresses),
      .read_addresses_i (read_addresses),
      .write_data_i     (late_write_data),
      .misread_o        (addresses_wrong),
      .read_data_o      (read_data)
  );

`ifndef SYNTHESIS
  function automatic logic is_wired(input logic [8*Units-1:0] wiring, input logic [UnitBits-1:0] unit, input int to);
    is_wired = unit == '0;
    for (int i = 1; i <= Units; i++) is_wired |= unit == UnitBits'(i) && 32'(wiring[8*(i-1)+:8]) == to;
  endfunction

  always @(posedge clk_i) begin
    if (decode_i && !wipe_i) begin
      for (int i = 0; i < Slots; i++) begin
        assert (is_wired(SlotOf, starting[i*UnitBits+:UnitBits], i))
        else $fatal(1, "an issue slot starts a unit that it does not feed");
      end
      for (int i = 0; i < Ports; i++) begin
        assert (is_wired(PortOf, finishing[i*UnitBits+:UnitBits], i))
        else $fatal(1, "a write port takes a result that does not reach it");
        assert (!writes[i] || 32'(write_addresses[i*AddressBits+:AddressBits]) < curvesmith_pkg::Registers)
        else $fatal(1, "a result goes to a register that does not exist");
        for (int j = 0; j < i; j++) begin
          assert (!(writes[i] && writes[j]) ||
                  write_addresses[i*AddressBits+:AddressBits] != write_addresses[j*AddressBits+:AddressBits])
          else $fatal(1, "two results go to one register");
        end
      end
    end
  end
`endif
endmodule
