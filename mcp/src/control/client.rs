//! One call over a control socket.

use std::time::Duration;

use diorama_supervisor::{Approver, Caller, Code, Object, OrFail, Reply, Result};
use rmcp::model::{CallToolRequestParams, ClientConfig, ElicitRequestParams, ElicitResult, ElicitationCapability};
use rmcp::service::RequestContext;
use rmcp::{ClientHandler, ErrorData, RoleClient, ServiceError, ServiceExt};
use tokio::net::UnixStream;

use super::CallerMeta;
use crate::{approval, wire};

const HANDSHAKE_TIMEOUT: Duration = Duration::from_secs(10);
const LOST: &str = "The process that has the display ended during the call";

/// Forwards the supervisor's approval requests to the caller's approver.
struct Relay(Option<Approver>);

impl ClientHandler for Relay {
    fn get_info(&self) -> ClientConfig {
        let mut info = ClientConfig::default();
        info.capabilities.elicitation = self.0.as_ref().map(|_| ElicitationCapability::new());
        info
    }

    async fn create_elicitation(
        &self,
        request: ElicitRequestParams,
        _: RequestContext<RoleClient>,
    ) -> Result<ElicitResult, ErrorData> {
        let approved = match (request, &self.0) {
            (ElicitRequestParams::FormElicitationParams { message, .. }, Some(approver)) => approver(message).await,
            _ => false,
        };
        Ok(approval::answer(approved))
    }
}

/// Dropping the future closes the connection, which cancels the call.
pub async fn call(stream: UnixStream, caller: &Caller, tool: &str, arguments: Object) -> Result<Reply> {
    let service = tokio::time::timeout(HANDSHAKE_TIMEOUT, Relay(caller.approver.clone()).serve(stream)).await;
    let service = service.or_fail(Code::Unresponsive, "The process that has the display does not answer")?;
    let service = service.or_fail(Code::NoDisplay, LOST)?;
    let mut request = CallToolRequestParams::new(tool.to_owned()).with_arguments(arguments);
    request.meta = Some(CallerMeta::meta(caller).or_fail(Code::Internal, "Cannot describe the caller")?);
    match service.call_tool(request).await {
        Err(ServiceError::McpError(refusal)) => Err(wire::from_rpc_error(refusal)),
        result => wire::from_result(&result.or_fail(Code::NoDisplay, LOST)?),
    }
}
