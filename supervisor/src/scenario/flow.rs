//! Walking the tree of steps: `include`, `if`, `repeat` and `save`.

use diorama_error::{Code, Error};
use futures::future::BoxFuture;

use super::LineError;
use super::arguments::StepParser;
use super::expand::MAX_STEPS;
use super::perform::Performed;
use super::replay::{Flow, Progress, Replay};
use super::step::{Call, Kind, Purpose, Step, Written, flatten};
use super::yaml::Node;

impl<'a> Replay<'a> {
    /// Boxed, because steps hold steps.
    pub fn steps<'s>(&'s mut self, steps: &'a [Step]) -> BoxFuture<'s, Flow> {
        Box::pin(async move {
            for step in steps {
                self.step(step).await?;
            }
            Ok(())
        })
    }

    /// Notes the variables that these steps were to save, whether or not they have run.
    pub fn pass_over(&mut self, steps: &[Step]) {
        for step in flatten(steps) {
            if let Kind::Save { variable, .. } = &step.kind {
                self.scope.pass_save(variable);
            }
        }
    }

    async fn step(&mut self, step: &'a Step) -> Flow {
        (self.progress)(Progress { number: step.number, operation: step.name() });
        self.scope.reset_count();
        // Only a number of rounds that was saved can get past the check of the file.
        self.steps_run += usize::from(step.number > 0);
        if self.steps_run > MAX_STEPS && self.repeating_from.is_some() {
            let error = Code::Limit.because(format!("The scenario has run its limit of {MAX_STEPS} steps."));
            return Err(self.failure(step, error));
        }
        match &step.kind {
            Kind::Open(call) => _ = self.perform(step, call).await?,
            Kind::Call(written) => _ = self.call(step, written).await?,
            Kind::Save { variable, call } => self.save(step, variable, call).await?,
            Kind::Include { given, defaults, steps } => {
                let outcome = match self.scope.enter(given, defaults).into_iter().flatten().next() {
                    Some(error) => Err(self.failure(step, invalid(error))),
                    None => self.steps(steps).await,
                };
                self.scope.leave();
                outcome?;
            }
            Kind::If { condition, steps, otherwise } => {
                let (taken, left) =
                    if self.holds(step, condition).await? { (steps, otherwise) } else { (otherwise, steps) };
                self.steps(taken).await?;
                self.pass_over(left);
            }
            Kind::Repeat { rounds, until, steps } => {
                let outer = self.repeating_from;
                self.repeating_from = outer.or(Some(step.number));
                let outcome = self.repeat(step, rounds, until.as_ref(), steps).await;
                self.repeating_from = outer;
                outcome?;
                self.pass_over(steps);
            }
        }
        self.prepare_displays(step.end);
        Ok(())
    }

    async fn save(&mut self, step: &Step, variable: &str, call: &Written) -> Flow {
        let mut call = self.fill_in(call).map_err(|error| self.failure(step, error))?;
        // Its failure would otherwise quote what a later step treats as a secret.
        if self.scenario.secret_saves.contains(variable) {
            call.arguments.insert("secret".to_owned(), true.into());
        }
        if let Performed::Done(reply) = self.perform(step, &call).await? {
            let value = reply.get("value").and_then(|value| value.as_str()).unwrap_or_default();
            self.scope.save(variable, value).map_err(|message| self.failure(step, Code::Limit.because(message)))?;
        }
        self.scope.pass_save(variable);
        Ok(())
    }

    /// The condition is asked before each round, and after the last.
    async fn repeat(&mut self, step: &'a Step, rounds: &Node, until: Option<&Written>, steps: &'a [Step]) -> Flow {
        let rounds = self.parser().rounds(rounds).map_err(|error| self.failure(step, invalid(error)))?;
        for round in 1.. {
            match until {
                None if round > rounds => break,
                None => {}
                Some(until) => match self.call(step, until).await? {
                    Performed::Done(_) => break,
                    Performed::Skipped(unmet) if round > rounds => {
                        let message = format!("`until` does not hold after `max: {rounds}` rounds. {unmet}");
                        return Err(self.failure(step, Code::Failed.because(message)));
                    }
                    Performed::Skipped(_) => {}
                },
            }
            self.context.push(format!("round {round}"));
            let outcome = self.steps(steps).await;
            self.context.pop();
            outcome?;
        }
        Ok(())
    }

    async fn holds(&mut self, step: &Step, condition: &Written) -> Flow<bool> {
        Ok(matches!(self.call(step, condition).await?, Performed::Done(_)))
    }

    async fn call(&mut self, step: &Step, written: &Written) -> Flow<Performed> {
        let call = self.fill_in(written).map_err(|error| self.failure(step, error))?;
        self.perform(step, &call).await
    }

    /// The call with the values that the variables have now.
    fn fill_in(&self, Written { node, checked }: &Written) -> Result<Call, Error> {
        let parser = self.parser();
        parser.secrets(node).0.iter().try_for_each(|secret| self.supervisor.secrets().add(secret))?;
        match checked.purpose {
            Purpose::Operation => parser.step(node),
            Purpose::Condition => parser.condition(node),
            Purpose::Save => parser.save(node),
        }
        .map_err(invalid)
    }

    fn parser(&self) -> StepParser<'_> {
        StepParser::new(&self.scope, self.scenario.baselines)
    }
}

fn invalid(error: LineError) -> Error {
    Code::InvalidArgument.because(error.message)
}
