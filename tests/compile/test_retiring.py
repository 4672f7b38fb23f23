from support.asking import Asking
from support.model import atom

from core.home import Home
from core.runs import Operation
from engine.compile.merge.proposal import addition
from engine.progress import Progress
from engine.store.opening import open_workspace
from engine.store.staging import RunReport, promote_run
