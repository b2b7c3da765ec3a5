"""A real Slurm with two nodes on the loopback interface, all inside one directory."""

import contextlib
import getpass
import os
import socket
import subprocess
import time

NODES = ["n1", "n2"]


def free_ports(count):
    with contextlib.ExitStack() as stack:
        sockets = [stack.enter_context(socket.socket()) for _ in range(count)]
        for each in sockets:
            each.bind(("127.0.0.1", 0))
        return [each.getsockname()[1] for each in sockets]


def wait_until(condition, what, limit_s=60):
    deadline = time.monotonic() + limit_s
    while not condition():
        assert time.monotonic() < deadline, f"gave up waiting until {what}"
        time.sleep(0.1)


class Slurm:
    def __init__(self, directory):
        self.directory = directory
        self.daemons = []
        # Slurm listens either on every address, or on that of the machine's own name.
        self.address = socket.gethostbyname(socket.gethostname())
        self.settings = {
            "SLURM_CONF": str(directory / "slurm.conf"),
            "PATH": os.environ["PATH"] + ":/usr/sbin",
        }

    def __call__(self, *command):
        environment = os.environ | self.settings
        return subprocess.run(command, env=environment, capture_output=True, text=True).stdout

    def configure(self):
        here, user = self.directory, getpass.getuser()
        controller, *ports = free_ports(1 + len(NODES))
        nodes = "\n".join(
            f"NodeName={name} NodeHostname=localhost NodeAddr={self.address} Port={port} CPUs=1"
            for name, port in zip(NODES, ports, strict=True)
        )
        (here / "slurm.conf").write_text(f"""
ClusterName=test
SlurmctldHost=localhost({self.address})
SlurmctldPort={controller}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser={user}
SlurmdUser={user}
AuthInfo=socket={here}/munge.socket
StateSaveLocation={here}/state
SlurmdSpoolDir={here}/spool-%n
SlurmctldPidFile={here}/slurmctld.pid
SlurmdPidFile={here}/%n.pid
SlurmctldLogFile={here}/slurmctld.log
SlurmdLogFile={here}/%n.log
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0,sched_min_interval=0
ProctrackType=proctrack/linuxproc
MailProg=/bin/true
KillWait=1
{nodes}
PartitionName=lab Nodes=ALL
""")

    def spawn(self, *command):
        with open(self.directory / "daemons.log", "ab") as log:
            daemon = subprocess.Popen(
                command, env=os.environ | self.settings, stdout=log, stderr=log, cwd=self.directory
            )
        self.daemons.append(daemon)

    def start(self):
        here = self.directory
        self.configure()
        (here / "munge.key").touch(mode=0o600)
        (here / "munge.key").write_bytes(os.urandom(128))
        files = [f"--{name}-file={here}/munge.{name}" for name in ("key", "pid", "seed")]
        self.spawn("munged", "--foreground", "--force", f"--socket={here}/munge.socket", *files)
        wait_until((here / "munge.socket").exists, "munged listens")
        self.spawn("slurmctld", "-D")
        for name in NODES:
            self.spawn("slurmd", "-D", "-N", name)
        self.wait_until_idle()

    def wait_until_idle(self):
        states = ["sinfo", "--noheader", "--Node", "--format=%T"]
        wait_until(lambda: self(*states).split() == ["idle"] * len(NODES), "the nodes are idle")

    def stop(self):
        """Jobs end first, as their processes would outlive the daemons."""
        try:
            self("scancel", "--me")
            wait_until(lambda: not self("squeue", "--noheader"), "no job is left")
        finally:
            for daemon in reversed(self.daemons):
                daemon.terminate()
                with contextlib.suppress(subprocess.TimeoutExpired):
                    daemon.wait(10)
                daemon.kill()
                daemon.wait()
