use diorama_error::Code;

/// Each variant holds a whole sentence for the user.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    /// The caller's mistake: an empty text, a bad regex, an unknown language, a file that is no image.
    #[error("{0}")]
    Invalid(String),
    /// Beyond a stated limit.
    #[error("{0}")]
    Limit(String),
    /// A package is missing, which the sentence names.
    #[error("{0}")]
    Unavailable(String),
    #[error("{0}")]
    Internal(String),
}

impl From<Error> for diorama_error::Error {
    fn from(error: Error) -> Self {
        match error {
            Error::Invalid(why) => Code::InvalidArgument.because(why),
            Error::Limit(why) => Code::Limit.because(why),
            Error::Unavailable(why) => Code::Unavailable.because(why),
            Error::Internal(why) => Code::Internal.because(why),
        }
    }
}
