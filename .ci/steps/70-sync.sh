step "Sync: more seeds of the property test, and a kill at every step"
git --version
scrubbed MEM_SYNC_SEEDS=2-5 python3 -m unittest discover tests -p 'test_sync*.py' -k test_three_homes -k test_a_kill
step "Sync beside a machine that runs release 0.1.0"
scrubbed MEM_SYNC_RELEASES=1 python3 -m unittest discover tests -p test_sync_releases.py
