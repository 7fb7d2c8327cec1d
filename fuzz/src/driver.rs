//! The driver's readers and the daemon's protocol. The driver's own tests have the quick, seeded
//! versions of these.

use shaderc_watch::{daemon, readers};

use crate::Target;

pub static TARGETS: &[Target] = &[
    Target { name: "manifest", check: |bytes| _ = readers::manifest(bytes), seeds: manifest_seeds },
    Target { name: "pack", check: |bytes| _ = readers::pack(bytes), seeds: Vec::new },
    Target { name: "state", check: |bytes| _ = readers::state(bytes), seeds: Vec::new },
    Target { name: "protocol", check: serve, seeds: protocol_seeds },
];

/// The code of JSON-RPC with which the daemon answers a request that made it panic.
const INTERNAL_ERROR: i64 = -32603;

fn serve(bytes: &[u8]) {
    let sent = daemon::serve_in_sandbox(bytes).expect("a temporary folder");
    for message in serde_json::Deserializer::from_slice(&sent).into_iter::<serde_json::Value>() {
        let message = message.expect("the daemon sends only JSON");
        for answer in message.as_array().map_or(std::slice::from_ref(&message), Vec::as_slice) {
            assert_ne!(answer["error"]["code"], INTERNAL_ERROR, "{answer}");
        }
    }
}

/// The manifests of the manual and of the sample tree.
fn manifest_seeds() -> Vec<Vec<u8>> {
    let blocks = include_str!("../../docs/manifest.md").split("```toml\n").skip(1);
    let examples = blocks.filter_map(|block| block.split("```").next());
    let sample = include_str!("../../assets/shaders.toml").replace("forward/pbr", "a");
    examples.map(Vec::from).chain([sample.into()]).collect()
}

/// The requests of the manual.
fn protocol_seeds() -> Vec<Vec<u8>> {
    let requests = include_str!("../../docs/daemon.md").lines();
    requests.filter_map(|line| Some(format!("{}\n", line.strip_prefix("--> ")?).into())).collect()
}
