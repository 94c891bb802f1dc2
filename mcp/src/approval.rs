//! Asking the user through MCP elicitation.
//!
//! Up to revision 2025-11-25 the server sends a request in the middle of the call. From 2026-07-28 it answers the call
//! with the question, and the client calls again with the answer; meanwhile the call is parked here.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use diorama_supervisor::{Approver, Reply, Result};
use parking_lot::Mutex;
use rmcp::RoleServer;
use rmcp::model::{
    CallToolRequestParams, ElicitRequest, ElicitRequestParams, ElicitResult, ElicitationAction, ElicitationSchema,
    InputRequest, InputRequiredResult, ProtocolVersion,
};
use rmcp::service::RequestContext;
use serde_json::json;
use tokio::sync::{mpsc, oneshot};
use tokio_util::task::AbortOnDropHandle;

const QUESTION_KEY: &str = "approval";
/// The form's one field.
const FIELD: &str = "allow";
/// Beyond this the oldest unanswered call is cancelled.
const MAX_PARKED: usize = 64;

pub struct Question {
    message: String,
    answer: oneshot::Sender<bool>,
}

/// A call in progress. Dropping it cancels the call.
pub struct Running {
    pub task: AbortOnDropHandle<Result<Reply>>,
    pub questions: mpsc::Receiver<Question>,
}

/// An approver, if the client supports elicitation, and the receiver of its questions.
pub fn approver(context: &RequestContext<RoleServer>) -> (Option<Approver>, mpsc::Receiver<Question>) {
    let (sender, questions) = mpsc::channel(1);
    let elicitation = context.client_capabilities().and_then(|capabilities| capabilities.elicitation);
    // An empty capability means forms, the only mode of earlier revisions.
    let can_ask = elicitation.is_some_and(|modes| modes.form.is_some() || modes.url.is_none());
    let approver: Approver = Arc::new(move |message| {
        let sender = sender.clone();
        Box::pin(async move {
            let (answer, answered) = oneshot::channel();
            sender.send(Question { message, answer }).await.is_ok() && answered.await.unwrap_or(false)
        })
    });
    (can_ask.then_some(approver), questions)
}

pub fn asks_by_result(context: &RequestContext<RoleServer>) -> bool {
    context.protocol_version().is_some_and(|version| version.as_str() >= ProtocolVersion::V_2026_07_28.as_str())
}

impl Question {
    /// The form has a required field because Codex accepts one without fields by itself, unseen by the user.
    fn form(&self) -> ElicitRequestParams {
        let requested_schema = ElicitationSchema::builder()
            .required_bool_with(FIELD, |field| field.title("Allow this action").with_default(false))
            .build_unchecked();
        ElicitRequestParams::FormElicitationParams { meta: None, message: self.message.clone(), requested_schema }
    }

    pub async fn ask(self, context: &RequestContext<RoleServer>) {
        let result = context.peer.create_elicitation(self.form()).await;
        self.resolve(result.ok());
    }

    fn resolve(self, result: Option<ElicitResult>) {
        let accepted = result.filter(|result| result.action == ElicitationAction::Accept);
        let is_approved = accepted.and_then(|result| result.content).is_some_and(|content| content[FIELD] == true);
        // A call that was cancelled meanwhile needs no answer.
        let _ = self.answer.send(is_approved);
    }
}

/// The answer to the form of a [`Question`], for passing on the user's decision.
pub fn answer(is_approved: bool) -> ElicitResult {
    match is_approved {
        true => ElicitResult::new(ElicitationAction::Accept).with_content(json!({FIELD: true})),
        false => ElicitResult::new(ElicitationAction::Decline),
    }
}

struct Parked {
    state: String,
    request: CallToolRequestParams,
    question: Question,
    running: Running,
}

#[derive(Default)]
pub struct ParkedCalls {
    calls: Mutex<VecDeque<Parked>>,
    count: AtomicU64,
}

impl ParkedCalls {
    pub fn park(&self, request: CallToolRequestParams, question: Question, running: Running) -> InputRequiredResult {
        let state = self.count.fetch_add(1, Ordering::Relaxed).to_string();
        let asked = [(QUESTION_KEY.to_owned(), InputRequest::Elicitation(ElicitRequest::new(question.form())))];
        let mut calls = self.calls.lock();
        if calls.len() == MAX_PARKED {
            calls.pop_front();
        }
        calls.push_back(Parked { state: state.clone(), request, question, running });
        InputRequiredResult::new(Some(asked.into()), Some(state))
    }

    /// The parked call that this request answers. An answer counts once, and only for the very call that asked.
    pub fn resume(&self, request: &CallToolRequestParams) -> Option<Running> {
        let is_match = |parked: &Parked| {
            Some(&parked.state) == request.request_state.as_ref()
                && (&parked.request.name, &parked.request.arguments) == (&request.name, &request.arguments)
        };
        let mut calls = self.calls.lock();
        let index = calls.iter().position(is_match)?;
        let Parked { question, running, .. } = calls.remove(index)?;
        let response = request.input_responses.as_ref().and_then(|responses| responses.get(QUESTION_KEY));
        question.resolve(response.and_then(|response| serde_json::from_value(response.clone()).ok()));
        Some(running)
    }
}
