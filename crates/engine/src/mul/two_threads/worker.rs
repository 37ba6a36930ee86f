//! The process's one worker thread, and the policy of when to use it. No caller ever blocks on it.

use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::sync::{Mutex, MutexGuard};
use std::time::{Duration, Instant};
use std::{hint, process, thread};

/// An idle worker polls for this long before it parks, as waking it takes about as long as a kP.
const LINGER: Duration = Duration::from_micros(200);

/// A waiting worker offers its core to other threads once in this many polls.
const POLLS_PER_YIELD: u32 = 256;

/// After this many polls for one point, the caller has lost its core, and the worker gives the job up.
const MAX_POLLS: u32 = 64 * POLLS_PER_YIELD;

/// After this many jobs in a row on which the worker fell behind, it has no core to itself.
const MAX_MISSES: u32 = 8;

/// Callers then work alone for a time that doubles within these bounds, so that the worker parks and takes no
/// core from anyone. Each job that it keeps up with takes [`MIN_REST`]/16 off that time.
const MIN_REST: Duration = Duration::from_millis(1);
const MAX_REST: Duration = Duration::from_millis(256);

type Job = Box<dyn FnOnce() + Send>;

/// Holds `None` until first use. A fork can leave it locked, so it is only ever tried.
static STATE: Mutex<Option<State>> = Mutex::new(None);

struct State {
    /// `None` if there is one core, or no thread could be started.
    jobs: Option<SyncSender<Job>>,
    /// The worker does not exist in a forked child.
    process: u32,
    misses: u32,
    rest: Duration,
    rests_until: Instant,
}

impl State {
    fn start() -> Self {
        let (sender, receiver) = sync_channel(2);
        let builder = thread::Builder::new().name("curvesmith".to_owned());
        let is_running = thread::available_parallelism().is_ok_and(|cores| cores.get() > 1)
            && builder.spawn(move || serve(&receiver)).is_ok();
        let jobs = is_running.then_some(sender);
        Self { jobs, process: process::id(), misses: 0, rest: MIN_REST, rests_until: Instant::now() }
    }
}

/// The sole use of the worker, for one kP.
pub struct Worker(MutexGuard<'static, Option<State>>);

impl Worker {
    /// The worker, unless it is absent, resting or engaged by another thread.
    pub fn engage() -> Option<Self> {
        let mut guard = STATE.try_lock().ok()?;
        let state = guard.get_or_insert_with(State::start);
        let is_ready =
            state.jobs.is_some() && state.process == process::id() && state.rests_until <= Instant::now();
        is_ready.then_some(Self(guard))
    }

    /// The job may run late, or never.
    pub fn offer(&self, job: Job) {
        if let Some(State { jobs: Some(jobs), .. }) = &*self.0 {
            // A full queue means that the worker is late, which the review will show.
            let _ = jobs.try_send(job);
        }
    }

    /// Records whether the worker kept up with the job.
    pub fn review(&mut self, kept_up: bool) {
        let Some(state) = &mut *self.0 else { return };
        if kept_up {
            state.misses = 0;
            state.rest = (state.rest - MIN_REST / 16).max(MIN_REST);
        } else if state.misses + 1 < MAX_MISSES {
            state.misses += 1;
        } else {
            state.misses = 0;
            state.rests_until = Instant::now() + state.rest;
            state.rest = (2 * state.rest).min(MAX_REST);
        }
    }
}

/// Passes the time between two polls, and returns whether to poll again.
pub fn wait(polls: u32) -> bool {
    if polls % POLLS_PER_YIELD == POLLS_PER_YIELD - 1 {
        thread::yield_now();
    } else {
        hint::spin_loop();
    }
    polls < MAX_POLLS
}

fn serve(jobs: &Receiver<Job>) {
    while let Some(job) = linger(jobs).or_else(|| jobs.recv().ok()) {
        job();
    }
}

fn linger(jobs: &Receiver<Job>) -> Option<Job> {
    let start = Instant::now();
    (0..).take_while(|&polls| wait(polls) && start.elapsed() < LINGER).find_map(|_| jobs.try_recv().ok())
}
