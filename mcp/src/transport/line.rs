//! Reads one line of input, within the limits on its size, as a JSON-RPC message.

use diorama_supervisor::{Code, MAX_JSON_VALUES};
use rmcp::ErrorData;
use rmcp::model::{CallToolRequest, ClientJsonRpcMessage, ClientRequest, JsonRpcMessage, JsonRpcRequest};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::io::{AsyncBufRead, AsyncBufReadExt};

use super::envelope::Scanner;

/// Room for the 4 MiB of text that `type` takes, with every byte written as a six-byte escape.
const MAX_BYTES: usize = 25 << 20;
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

#[derive(Default)]
pub struct Line {
    scanner: Scanner,
    /// Empty once the line is too long.
    bytes: Vec<u8>,
    is_too_long: bool,
}

impl Line {
    /// The next line that is not blank, or `None` at the end of the input. The last line needs no line feed.
    pub async fn read(input: &mut (impl AsyncBufRead + Unpin)) -> Option<Self> {
        let mut line = Self::default();
        while let Ok(available @ [_, ..]) = input.fill_buf().await {
            let end = available.iter().position(|byte| *byte == b'\n');
            let length = end.map_or(available.len(), |end| end + 1);
            line.extend(&available[..end.unwrap_or(length)]);
            input.consume(length);
            match end {
                Some(_) if line.is_blank() => line = Self::default(),
                Some(_) => break,
                None => {}
            }
        }
        (!line.is_blank()).then_some(line)
    }

    fn extend(&mut self, bytes: &[u8]) {
        self.scanner.feed(bytes);
        self.is_too_long |= self.bytes.len() + bytes.len() > MAX_BYTES;
        if self.is_too_long {
            self.bytes = Vec::new();
        } else {
            self.bytes.extend_from_slice(bytes);
        }
    }

    fn text(&self) -> &[u8] {
        self.bytes.strip_prefix(BYTE_ORDER_MARK).unwrap_or(&self.bytes)
    }

    fn is_blank(&self) -> bool {
        !self.is_too_long && self.text().trim_ascii().is_empty()
    }

    /// The message or why there is none, and what the scan found. It consumes the line to free its bytes.
    pub fn parse(self) -> (Result<ClientJsonRpcMessage, ErrorData>, Scanner) {
        (self.json().and_then(|json| message(json, &self.scanner)), self.scanner)
    }

    fn json(&self) -> Result<Value, ErrorData> {
        let limit = |message: String| Err(ErrorData::invalid_request(message, Some(json!({"code": Code::Limit}))));
        if self.is_too_long {
            return limit(format!("A message may have at most {} MiB.", MAX_BYTES >> 20));
        }
        if self.scanner.values > MAX_JSON_VALUES {
            return limit(format!("A message may have at most {MAX_JSON_VALUES} JSON values."));
        }
        serde_json::from_slice(self.text())
            .map_err(|cause| ErrorData::parse_error(format!("The message cannot be read as JSON: {cause}."), None))
    }
}

fn message(mut json: Value, scanner: &Scanner) -> Result<ClientJsonRpcMessage, ErrorData> {
    let invalid = |message: &'static str| Err(ErrorData::invalid_request(message, None));
    if scanner.is_batch {
        return invalid("JSON-RPC batches are not supported. Send one message on each line.");
    }
    let is_request = json.get("method").is_some() && json.get("id").is_some();
    // rmcp copies a message several times while it finds its type, so a call's arguments are kept out of that.
    let is_call = json["method"] == "tools/call";
    let arguments = json.pointer_mut("/params/arguments").and_then(Value::as_object_mut).filter(|_| is_call);
    let arguments = arguments.map(std::mem::take);
    // It would also try every other type first.
    let call = is_call.then(|| JsonRpcRequest::<CallToolRequest>::deserialize(&json).ok()).flatten();
    let call = call.map(|call| JsonRpcMessage::request(ClientRequest::CallToolRequest(call.request), call.id));
    match call.map_or_else(|| serde_json::from_value(json), Ok) {
        Ok(JsonRpcMessage::Request(mut sent)) => {
            check_params(&sent.request)?;
            if let ClientRequest::CallToolRequest(call) = &mut sent.request {
                call.params.arguments = arguments;
            }
            Ok(JsonRpcMessage::Request(sent))
        }
        // rmcp reads a request that it cannot make sense of as a notification or a response, if it can.
        Ok(message) if !is_request => Ok(message),
        _ => invalid(
            "A request needs `jsonrpc: \"2.0\"`, a string or 64-bit integer as `id`, a string as `method`, and an object \
             as `params` and as `_meta`.",
        ),
    }
}

/// rmcp reads a known method with wrong `params` as a custom method, and would answer that there is no such method.
fn check_params(request: &ClientRequest) -> Result<(), ErrorData> {
    let ClientRequest::CustomRequest(request) = request else { return Ok(()) };
    let wanted = match request.method.as_str() {
        "initialize" => "`protocolVersion`, `capabilities`, and `clientInfo` with `name` and `version`",
        "tools/call" => "a string as `name` and an object as `arguments`",
        "tools/list" => "at most a string as `cursor`",
        _ => return Ok(()),
    };
    Err(ErrorData::invalid_params(format!("The params of {} must have {wanted}.", request.method), None))
}
