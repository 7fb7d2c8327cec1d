"""Runs the example client against the `shaderc-watch` that is on the PATH."""

import subprocess
import tempfile
import unittest
from pathlib import Path

from daemon_client import DaemonError, connect, follow, start

MAGIC = bytes.fromhex("03022307")


def shader(size):
    return f"#version 450\nlayout(local_size_x = {size}) in;\nvoid main() {{}}\n"


class ClientTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def test_it_follows_a_project(self):
        (self.folder / "a.comp").write_text(shader(1))
        with start() as client:
            updates = follow(client, str(self.folder))
            first = next(updates)["a.comp"]
            (self.folder / ".draft").write_text(shader(2))
            (self.folder / ".draft").replace(self.folder / "a.comp")
            second = next(updates)["a.comp"]
        self.assertTrue(first.startswith(MAGIC) and second.startswith(MAGIC))
        self.assertNotEqual(first, second)

    def test_it_joins_a_daemon_on_a_socket(self):
        path = str(self.folder / "socket")
        command = ["shaderc-watch", "daemon", "--socket", path]
        daemon = self.enterContext(subprocess.Popen(command, stdout=subprocess.PIPE))
        self.addCleanup(daemon.kill)
        daemon.stdout.readline()
        with connect(path) as client:
            result = client.call("compile", file="a.comp", text=shader(8), reflect=True)
            self.assertEqual(result["reflection"]["workgroup_size"][0]["size"], 8)
            self.assertRaises(DaemonError, client.call, "compile")
            client.call("shutdown")
        self.assertEqual(daemon.wait(), 0)
