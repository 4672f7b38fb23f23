from support.parallel import in_parallel

load_tests = in_parallel(__file__)
