"""Windows' job objects: groups of processes that the system ends when their owner ends, however it does.

What a member starts is a member too. They stand in for the process groups and resource limits of POSIX.
"""

import ctypes
import sys
from ctypes import Structure, byref, c_int64, c_size_t, c_uint32, c_uint64, c_void_p, sizeof
from functools import cache

assert sys.platform == "win32"

_kernel32 = ctypes.WinDLL("kernel32")
_kernel32.CreateJobObjectW.restype = _kernel32.OpenProcess.restype = c_void_p

_EXTENDED_LIMIT_INFORMATION = 9
_LIMIT_PROCESS_MEMORY, _DIE_ON_UNHANDLED_EXCEPTION, _KILL_ON_JOB_CLOSE = 0x100, 0x400, 0x2000
_PROCESS_TERMINATE, _PROCESS_SET_QUOTA = 0x1, 0x100


class _Limits(Structure):
    """JOBOBJECT_EXTENDED_LIMIT_INFORMATION, from winnt.h."""

    _fields_ = (
        ("time_limits", c_int64 * 2),
        ("flags", c_uint32),
        ("working_set_sizes", c_size_t * 2),
        ("active_process_limit", c_uint32),
        ("affinity", c_size_t),
        ("priority_and_scheduling_classes", c_uint32 * 2),
        ("io_counters", c_uint64 * 6),
        ("process_memory_limit", c_size_t),
        ("job_memory_limit_and_peaks", c_size_t * 3),
    )


def end_with_this_process(pid: int, most_memory: int = 0) -> None:
    """Put a process in a job of ours, unless it has ended already. `most_memory` is in bytes."""
    process = c_void_p(_kernel32.OpenProcess(_PROCESS_TERMINATE | _PROCESS_SET_QUOTA, False, pid))
    _kernel32.AssignProcessToJobObject(_job(most_memory), process)
    _kernel32.CloseHandle(process)


@cache
def _job(most_memory: int) -> c_void_p:
    """Only the end of this process closes it."""
    flags = _KILL_ON_JOB_CLOSE | _DIE_ON_UNHANDLED_EXCEPTION  # a crash would otherwise wait on a dialog
    if most_memory:
        flags |= _LIMIT_PROCESS_MEMORY
    limits = _Limits(flags=flags, process_memory_limit=most_memory)
    job = c_void_p(_kernel32.CreateJobObjectW(None, None))
    _kernel32.SetInformationJobObject(job, _EXTENDED_LIMIT_INFORMATION, byref(limits), sizeof(limits))
    return job
