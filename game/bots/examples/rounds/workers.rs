//! Shares independent jobs among threads.

use std::num::NonZero;
use std::sync::Mutex;
use std::thread;

#[derive(Clone, Copy)]
pub struct Workers(pub NonZero<usize>);

impl Workers {
    /// Does each job, and returns the results in the order of the jobs, whichever thread did them.
    pub fn map<Job: Send, Outcome: Send>(
        self,
        jobs: impl IntoIterator<Item = Job>,
        work: impl Fn(Job) -> Outcome + Sync,
    ) -> Vec<Outcome> {
        let jobs = Vec::from_iter(jobs);
        let mut outcomes = Vec::from_iter(jobs.iter().map(|_| None));
        let waiting = Mutex::new(jobs.into_iter().zip(&mut outcomes));
        let take_job = || waiting.lock().expect("no thread panics while it takes a job").next();
        thread::scope(|scope| {
            for _ in 0..self.0.get() {
                scope.spawn(|| {
                    while let Some((job, outcome)) = take_job() {
                        *outcome = Some(work(job));
                    }
                });
            }
        });
        drop(waiting);
        outcomes.into_iter().flatten().collect()
    }
}
