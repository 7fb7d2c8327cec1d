//! The `shaderc-watch` program.

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// `mi_option_purge_delay`, which the bindings do not name.
const PURGE_DELAY: libmimalloc_sys::mi_option_t = 15;

fn main() -> std::process::ExitCode {
    // A long build frees a database and fills the next. If the allocator hands the pages back after
    // a second, as it would, they are faulted in again one by one: a hundred times the faults.
    #[expect(unsafe_code, reason = "it only stores a number, and no other thread runs yet")]
    unsafe {
        libmimalloc_sys::mi_option_set(PURGE_DELAY, 30_000);
    }
    shaderc_watch::cli::main()
}
