//! Ctrl-C and requests to terminate. A build survives being killed at any moment, but one that is
//! told first can save what it has done.

use std::time::Duration;

/// What shells give a program that Ctrl-C ended.
const EXIT_CODE: i32 = 130;

/// How long the program has to end by itself. Its standard output may be blocked.
const GRACE: Duration = Duration::from_secs(2);

/// Has `stop` called on another thread. Signals that the parent had ignored stay so.
pub fn on_request(stop: impl Fn() + Send + 'static) {
    let _ = ctrlc::try_set_handler(move || {
        stop();
        std::thread::sleep(GRACE);
        exit()
    });
}

pub fn exit() -> ! {
    std::process::exit(EXIT_CODE)
}
