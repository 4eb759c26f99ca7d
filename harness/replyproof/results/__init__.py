"""Run files, snapshots, baselines, the gate and reports."""
