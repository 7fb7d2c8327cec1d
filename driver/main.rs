//! The `shaderc-watch` program.

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    // A long build frees a database and fills the next. If the allocator hands the pages back after
    // a second, as it would, they are faulted in again one by one: a hundred times the faults.
    mimalloc::option_set(mimalloc::sys::mi_option_purge_delay, 30_000);
    shaderc_watch::cli::main()
}
