from verify.checking.findings import Findings, Task
from verify.results.verdict import Verdict


def pursue(task: Task, verdict: Verdict) -> list[Findings]:
    return []
