from benchmarks import hard_kills


def test_one_kill_of_each_kind_loses_nothing(tmp_path, tiny):
    trial = hard_kills.run(tmp_path, len(hard_kills.KILLS), tiny)
    assert trial.faults == []
    assert len(trial.acknowledged) >= 3
