// Puts $core behind the LWC Hardware API. A word moves on a rising edge with valid and ready both 1.
// Its area does not count, but every cycle that it adds does.
module $top (
    input  wire        clk,
    input  wire        rst,        // synchronous, active high
    input  wire [31:0] pdi_data,   // instructions, nonce, AD, data and tag; the first byte on top
    input  wire        pdi_valid,
    output wire        pdi_ready,
    input  wire [31:0] sdi_data,   // LDKEY, a header, and the key
    input  wire        sdi_valid,
    output wire        sdi_ready,
    output wire [31:0] do_data,    // segments of data, tag or digest, and then the status word
    output wire        do_valid,
    input  wire        do_ready,
    output wire        do_last     // 1 with the status word
);
    localparam [3:0] ENC = 4'h2, DEC = 4'h3, ACTKEY = 4'h7, HASH = 4'h8;
    localparam [3:0] AD = 4'h1, PLAINTEXT = 4'h4, CIPHERTEXT = 4'h5, HASH_INPUT = 4'h7;
    localparam [3:0] TAG = 4'h8, DIGEST = 4'h9, NONCE = 4'hD;
    localparam [31:0] SUCCESS = 32'hE0000000, FAILURE = 32'hF0000000;

    // Which word PDI has on offer. A header is {type, 0, EOI, EOT, Last, 8'd0, length in bytes}.
    localparam [1:0] INSTRUCTION = 0, HEADER = 1, DATA = 2;
    reg [1:0]  word;
    reg [3:0]  operation, segment;
    reg        ends_input, ends_type, ends_operation;  // of this segment
    reg [15:0] bytes_left;                             // in it, with this word's
    wire       ends_segment = bytes_left <= 4;

    always @(posedge clk) begin
        if (pdi_valid && pdi_ready)
            case (word)
                INSTRUCTION: begin
                    operation <= pdi_data[31:28];
                    if (pdi_data[31:28] != ACTKEY) word <= HEADER;
                end
                HEADER: begin
                    segment <= pdi_data[31:28];
                    {ends_input, ends_type, ends_operation} <= pdi_data[26:24];
                    bytes_left <= pdi_data[15:0];
                    word <= pdi_data[15:0] != 0 ? DATA : pdi_data[24] ? INSTRUCTION : HEADER;
                end
                default: begin
                    bytes_left <= bytes_left - 16'd4;
                    if (ends_segment) word <= ends_operation ? INSTRUCTION : HEADER;
                end
            endcase
        if (rst) word <= INSTRUCTION;
    end

$wires

    $core core (
$connections
    );

    // TODO: drive the core's inputs from the words, and these from its outputs.
$ties
    assign pdi_ready = 1'b1;
    assign sdi_ready = 1'b1;
    assign do_data   = 32'd0;
    assign do_valid  = 1'b0;
    assign do_last   = 1'b0;
endmodule
