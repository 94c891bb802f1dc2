//! The MCP server of one connection.

use std::time::Duration;

use diorama_supervisor::{Caller, Code, Supervisor};
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, Implementation, ListToolsResult, PaginatedRequestParams,
    ProgressNotificationParam, ServerCapabilities, ServerConfig,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler};
use tokio::time::{Instant, interval_at};
use tokio_util::sync::CancellationToken;
use tokio_util::task::AbortOnDropHandle;

use crate::approval::{self, ParkedCalls, Running};
use crate::control::{self, CallerMeta};
use crate::tools::{self, ToolSet};
use crate::{help, wire};

const PROGRESS_INTERVAL: Duration = Duration::from_secs(1);

/// Who is connected, which decides where calls go.
pub enum Connection {
    /// An MCP client, with displays of its own.
    Client(Supervisor),
    /// An MCP client that shares the command line's displays.
    SharingClient,
    /// Another process of ours, which sends a [`CallerMeta`] with each call.
    Control(Supervisor),
}

pub struct Server {
    connection: Connection,
    caller: Caller,
    tools: ToolSet,
    cancel_all: CancellationToken,
    parked: ParkedCalls,
}

impl Server {
    pub fn new(connection: Connection, caller: Caller, tools: ToolSet, cancel_all: CancellationToken) -> Self {
        Self { connection, caller, tools, cancel_all, parked: ParkedCalls::default() }
    }

    fn start(&self, request: &mut CallToolRequestParams, context: &RequestContext<RoleServer>) -> Running {
        let (approver, questions) = approval::approver(context);
        let caller = Caller { approver, ..self.caller.clone() };
        let (supervisor, caller) = match &self.connection {
            Connection::Client(supervisor) => (Some(supervisor.clone()), Ok(caller)),
            Connection::SharingClient => (None, Ok(caller)),
            Connection::Control(supervisor) => (Some(supervisor.clone()), CallerMeta::apply(&context.meta, caller)),
        };
        // Only a call that may be parked needs its arguments again, to be recognised.
        let may_park = caller.as_ref().is_ok_and(|it| it.approver.is_some()) && approval::asks_by_result(context);
        let arguments = if may_park { request.arguments.clone() } else { request.arguments.take() };
        let (tool, mut arguments) = (request.name.clone(), arguments.unwrap_or_default());
        tools::remove_client_arguments(&mut arguments);
        let task = tokio::spawn(async move {
            let caller = caller?;
            match supervisor {
                _ if tool == help::NAME => help::answer(&caller.profile, arguments),
                Some(supervisor) => supervisor.call(&caller, &tool, arguments).await,
                None => control::call_anywhere(&caller, &tool, arguments).await,
            }
        });
        Running { task: AbortOnDropHandle::new(task), questions }
    }

    async fn run_call(
        &self,
        mut request: CallToolRequestParams,
        context: &RequestContext<RoleServer>,
    ) -> CallToolResponse {
        let mut running = self.parked.resume(&request).unwrap_or_else(|| self.start(&mut request, context));
        loop {
            tokio::select! {
                outcome = &mut running.task => {
                    let outcome = outcome.unwrap_or_else(|cause| Err(Code::Internal.because(cause.to_string())));
                    return wire::to_result(outcome).into();
                }
                Some(question) = running.questions.recv() => {
                    if approval::asks_by_result(context) {
                        return self.parked.park(request, question, running).into();
                    }
                    question.ask(context).await;
                }
            }
        }
    }
}

/// Many clients give up on a call that is silent for a minute. Never returns.
async fn report_progress(context: &RequestContext<RoleServer>) {
    let Some(token) = context.meta.get_progress_token() else { return std::future::pending().await };
    let started = Instant::now();
    let mut ticks = interval_at(started + PROGRESS_INTERVAL, PROGRESS_INTERVAL);
    loop {
        let seconds = (ticks.tick().await - started).as_secs_f64().round();
        // A client that has gone is noticed by the transport.
        let _ = context.peer.notify_progress(ProgressNotificationParam::new(token.clone(), seconds)).await;
    }
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("diorama", env!("CARGO_PKG_VERSION")))
            .with_instructions(self.tools.instructions())
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(self.tools.listed(&self.caller.profile)))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        tokio::select! {
            response = self.run_call(request, &context) => return Ok(response),
            () = report_progress(&context) => {}
            () = context.ct.cancelled() => {}
            () = self.cancel_all.cancelled() => {}
        }
        Ok(wire::to_result(Err(Code::Internal.because("The call was cancelled."))).into())
    }
}
