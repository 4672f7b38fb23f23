step "Property tests and fuzzing, linear time on hostile text, and more faults"
"$TOOLS/pip" install -q --disable-pip-version-check --target "$WORK/hypothesis" hypothesis==6.177.3
scrubbed PYTHONPATH="$WORK/hypothesis" python3 -c 'import hypothesis, yaml'  # Or their tests would skip.
scrubbed python3 bench/linear.py &
linear=$!
scrubbed MEM_EXAMPLES=0 PYTHONPATH="$WORK/hypothesis" python3 -m unittest discover tests -p test_properties.py
wait "$linear"
scrubbed MEM_FAULTS=3 MEM_FAULTS_SEED=2 python3 -m unittest discover tests -p test_faults.py
scrubbed MEM_FAULTS=3 python3 -m unittest discover tests -p test_forget.py -k test_a_kill
scrubbed MEM_COPY_SEEDS=3-8 python3 -m unittest discover tests -p test_copies_property.py
scrubbed MEM_FAULTS=3 python3 -m unittest discover tests -p test_recovery.py -k any_write
