//! Writes a message as one line of JSON.

use rmcp::model::{ContentBlock, JsonRpcMessage, ServerJsonRpcMessage, ServerResult};

/// Within a string these quotes would be escaped, so in a tool's result this is always an image's field.
const EMPTY_DATA: &str = r#""data":"""#;

/// Images are inserted afterwards, since base64 has nothing to escape and searching it for that takes long.
pub fn to_line(mut message: ServerJsonRpcMessage) -> serde_json::Result<String> {
    let images = take_images(&mut message);
    let json = serde_json::to_string(&message)?;
    let mut line = String::with_capacity(json.len() + images.iter().map(String::len).sum::<usize>() + 1);
    let mut parts = json.splitn(images.len() + 1, EMPTY_DATA);
    line.extend(parts.next());
    for (image, after) in images.iter().zip(parts) {
        line.extend([r#""data":""#, image, "\"", after]);
    }
    line.push('\n');
    Ok(line)
}

/// Their data is base64 that [`crate::wire`] has made.
fn take_images(message: &mut ServerJsonRpcMessage) -> Vec<String> {
    let JsonRpcMessage::Response(response) = message else { return Vec::new() };
    let ServerResult::CallToolResult(result) = &mut response.result else { return Vec::new() };
    let take = |block: &mut ContentBlock| match block {
        ContentBlock::Image(image) => Some(std::mem::take(&mut image.data)),
        _ => None,
    };
    result.content.iter_mut().filter_map(take).collect()
}

#[cfg(test)]
mod tests {
    use diorama_supervisor::{Picture, Reply};
    use rmcp::model::RequestId;

    use super::*;

    #[test]
    fn the_line_is_what_serde_writes_whatever_the_text_and_the_id_hold() {
        let picture = |length| Picture { mime_type: "image/png".to_owned(), bytes: (0..length).collect() };
        for count in 0..=3 {
            let json = [("data", ""), ("text", EMPTY_DATA)].map(|(name, value)| (name.to_owned(), value.into()));
            let reply = Reply { json: json.into_iter().collect(), pictures: [255, 0, 7].map(picture)[..count].into() };
            let result = ServerResult::CallToolResult(crate::wire::to_result(Ok(reply)));
            let message = ServerJsonRpcMessage::response(result, RequestId::String(EMPTY_DATA.into()));
            assert_eq!(to_line(message.clone()).unwrap(), serde_json::to_string(&message).unwrap() + "\n");
        }
    }
}
