//! What every request has to pass: the token, `Host` and `Origin`. And the headers that confine every response.

use std::net::IpAddr;
use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderName, HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use diorama_supervisor::{Code, OrFail, Result};
use subtle::ConstantTimeEq;

const CONTENT_POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; \
    connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";
const HEADERS: [(&str, &str); 7] = [
    ("content-security-policy", CONTENT_POLICY),
    ("x-frame-options", "DENY"),
    ("x-content-type-options", "nosniff"),
    // The token is in the address.
    ("referrer-policy", "no-referrer"),
    ("cache-control", "no-store"),
    ("cross-origin-opener-policy", "same-origin"),
    ("cross-origin-resource-policy", "same-origin"),
];

pub(crate) struct Guard {
    /// The first part of every path. A cookie would also go to other ports of this host.
    pub token: String,
    hosts: Vec<String>,
    /// Whether a browser may come by any of the machine's addresses.
    is_public: bool,
}

impl Guard {
    pub fn new(hosts: Vec<String>, is_public: bool) -> Result<Self> {
        let mut bytes = [0; 16];
        getrandom::fill(&mut bytes).or_fail(Code::Internal, "Cannot make a token")?;
        Ok(Self { token: format!("{:032x}", u128::from_ne_bytes(bytes)), hosts, is_public })
    }

    /// Why a request is refused, if it is.
    fn refusal(&self, path: &str, headers: &HeaderMap) -> Option<&'static str> {
        let text = |name| headers.get(name).map(|value| value.to_str().unwrap_or_default());
        let host = text(header::HOST).unwrap_or_default();
        let is_own_origin = |origin: &str| {
            ["http://", "https://"]
                .iter()
                .any(|scheme| origin.strip_prefix(scheme).is_some_and(|it| it.eq_ignore_ascii_case(host)))
        };
        let token = path.split('/').nth(1).unwrap_or_default();
        if !self.serves(host) {
            Some("This server does not answer to that host name. Use localhost, or start it with --allow-host NAME.")
        } else if !text(header::ORIGIN).is_none_or(is_own_origin) {
            Some("Another site's page may not use this server.")
        } else if !bool::from(token.as_bytes().ct_eq(self.token.as_bytes())) {
            Some(
                "The token is missing or wrong. Use the whole address that Diorama printed, which is new at each start.",
            )
        } else {
            None
        }
    }

    /// Any other name could be an attacker's that resolves to this machine. The port is free, since a forwarded one differs.
    fn serves(&self, host: &str) -> bool {
        let Ok(authority) = host.parse::<Authority>() else { return false };
        let name = authority.host();
        let is_ours = match name.trim_matches(['[', ']']).parse::<IpAddr>() {
            Ok(address) => address.is_loopback() || self.is_public,
            Err(_) => name.eq_ignore_ascii_case("localhost"),
        };
        !host.contains('@') && (is_ours || self.hosts.iter().any(|allowed| allowed.eq_ignore_ascii_case(name)))
    }
}

pub(crate) async fn check(State(guard): State<Arc<Guard>>, request: Request, next: Next) -> Response {
    let mut response = match guard.refusal(request.uri().path(), request.headers()) {
        Some(reason) => (StatusCode::FORBIDDEN, reason).into_response(),
        None => next.run(request).await,
    };
    let headers = HEADERS.map(|(name, value)| (HeaderName::from_static(name), HeaderValue::from_static(value)));
    response.headers_mut().extend(headers);
    response
}
