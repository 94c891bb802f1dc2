//! Replies and errors as MCP results, and back.

use base64::prelude::{BASE64_STANDARD, Engine};
use diorama_supervisor::{Code, Error, OrFail, Picture, Reply, Result};
use rmcp::ErrorData;
use rmcp::model::{CallToolResult, ContentBlock};
use serde::Deserialize;
use serde_json::{Value, json};

/// There is no `structuredContent`: several clients drop the image or the text when they see it.
pub fn to_result(outcome: Result<Reply>) -> CallToolResult {
    match outcome {
        Ok(Reply { json, pictures }) => {
            let text = ContentBlock::text(Value::Object(json).to_string());
            let image =
                |picture: Picture| ContentBlock::image(BASE64_STANDARD.encode(picture.bytes), picture.mime_type);
            CallToolResult::success([text].into_iter().chain(pictures.into_iter().map(image)).collect())
        }
        Err(error) => CallToolResult::error(vec![ContentBlock::text(json!({"error": error}).to_string())]),
    }
}

/// A request that was refused before it became a call. `data.code` is there if it was past a limit.
pub fn from_rpc_error(error: ErrorData) -> Error {
    let code = error.data.and_then(|data| Code::deserialize(&data["code"]).ok());
    code.unwrap_or(Code::InvalidArgument).because(error.message)
}

pub fn from_result(result: &CallToolResult) -> Result<Reply> {
    #[derive(Deserialize)]
    struct Failure {
        error: Error,
    }
    const UNREADABLE: &str = "The supervisor's reply cannot be read";

    let text = result.content.first().and_then(ContentBlock::as_text).map_or("", |block| &block.text);
    if result.is_error == Some(true) {
        return Err(serde_json::from_str::<Failure>(text).or_fail(Code::Internal, UNREADABLE)?.error);
    }
    let pictures = result.content.iter().filter_map(ContentBlock::as_image).map(|image| {
        let bytes = BASE64_STANDARD.decode(&image.data).or_fail(Code::Internal, UNREADABLE)?;
        Ok(Picture { mime_type: image.mime_type.clone(), bytes })
    });
    Ok(Reply {
        json: serde_json::from_str(text).or_fail(Code::Internal, UNREADABLE)?,
        pictures: pictures.collect::<Result<_>>()?,
    })
}
