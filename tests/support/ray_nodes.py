"""A Ray cluster of two nodes with one CPU each, on loopback, until standard input closes.

It prints its address, and then kills its second node whenever it reads a line.
"""

import os
import sys
import tempfile

from trainer.cluster_driver import SETTINGS, without_dashboard

if __name__ == "__main__":
    with tempfile.TemporaryDirectory(dir="/tmp", ignore_cleanup_errors=True) as folder:
        os.environ |= SETTINGS | {"RAY_TMPDIR": folder}
        from ray.cluster_utils import Cluster

        node = {"num_cpus": 1, "resources": {"TPU": 0}}
        with without_dashboard():
            cluster = Cluster(initialize_head=True, head_node_args=node)
        second = cluster.add_node(**node)
        print(cluster.address, flush=True)
        for _ in sys.stdin:
            cluster.remove_node(second, allow_graceful=False)
        cluster.shutdown()
