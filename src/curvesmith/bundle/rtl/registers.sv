// The field registers: any number of write and read ports, from plain one-write-port memories.
//
// Each write port has a bank of its own, and a small table remembers which bank last wrote each
// address. Reads are combinational. Two ports never write one address in the same cycle. The
// contents are not reset.
module curvesmith_registers #(
    parameter int Bits        = 8,    // width of a register
    parameter int Depth       = 4,    // number of registers
    parameter int AddressBits = 2,    // enough for Depth
    parameter int Writes      = 1,    // write ports
    parameter int Reads       = 2,    // read ports
    parameter bit Forwarding  = 1'b0  // a read sees a write of the same cycle
) (
    input  logic                          clk_i,
    input  logic [            Writes-1:0] write_i,
    input  logic [Writes*AddressBits-1:0] write_addresses_i,
    input  logic [       Writes*Bits-1:0] write_data_i,
    input  logic [ Reads*AddressBits-1:0] read_addresses_i,
    output logic [        Reads*Bits-1:0] read_data_o
);
  localparam int BankBits = Writes > 1 ? $clog2(Writes) : 1;

  logic [BankBits-1:0] owner_q[Depth];

  always_ff @(posedge clk_i) begin
    for (int w = 0; w < Writes; w++) begin
      if (write_i[w]) owner_q[write_addresses_i[w*AddressBits+:AddressBits]] <= BankBits'(w);
    end
  end

  for (genvar w = 0; w < Writes; w++) begin : g_bank
    logic [Bits-1:0] bank_q[Depth];
    always_ff @(posedge clk_i) begin
      if (write_i[w]) bank_q[write_addresses_i[w*AddressBits+:AddressBits]] <= write_data_i[w*Bits+:Bits];
    end
  end

  for (genvar r = 0; r < Reads; r++) begin : g_read
    logic [AddressBits-1:0] address;
    logic [BankBits-1:0] owner;
    logic [Writes*Bits-1:0] stored;
    logic [Bits-1:0] data;

    assign address = read_addresses_i[r*AddressBits+:AddressBits];
    assign owner   = Writes > 1 ? owner_q[address] : '0;
    for (genvar w = 0; w < Writes; w++) begin : g_stored
      assign stored[w*Bits+:Bits] = g_bank[w].bank_q[address];
    end

    always_comb begin
      data = stored[Bits-1:0];
      for (int w = 1; w < Writes; w++) begin
        if (owner == BankBits'(w)) data = stored[w*Bits+:Bits];
      end
      for (int w = 0; w < Writes; w++) begin
        if (Forwarding && write_i[w] && write_addresses_i[w*AddressBits+:AddressBits] == address)
          data = write_data_i[w*Bits+:Bits];
      end
    end
    assign read_data_o[r*Bits+:Bits] = data;
  end
endmodule
