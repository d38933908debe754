// The runner of these tests lets no failure pass.
//
// RUN: run() { printf '// A test.\n// RUN: touch %s/started\n// RUN: %s\n' $tmp "$1" > inner.test
// RUN:   with_status ${source%/*}/run-lines $hcc "${PATH%%:*}" inner.test > log 2>&1; }
// RUN: while read -r line; do
// RUN:   run "$line"; grep 'inner.test:3: error: the shell would ignore' log; grep -x 'status 1' log
// RUN:   test ! -e started
// RUN: done < <(grep . refused)
// RUN: while read -r line; do run "$line"; grep -x 'status 1' log; rm started; done < <(grep . failing)
// RUN: while read -r line; do run "$line"; grep -x 'status 0' log; rm started; done < <(grep . passing)

//--- refused
! true; true
true; ! true; true
{ ! true; }; true
for word in a; do ! true; done; true
false && true; true
false&&true; true
false || true
f() { false && true; true; }; f
echo "$(false || true)"
false & wait
false &
if false; then true; fi
if [[ -e . ]]; then true; elif false; then true; fi
if test -e . && false; then true; fi
while false; do true; done
until true; do true; done
set +e; false; true
set +xe; false; true
set +o pipefail; false | true
eval '! true'; true

//--- failing
false; true
false | true
not true; true
{ false; true; } | cat
test -z "$(false)"
echo "$(false; true)"
export value=$(false)
for word in $(false); do true; done
cat <(false)
f() { local value=$(false); }; f
on_each_accelerator false; true

//--- passing
not false
test ! -e absent
[[ ! -e absent ]]
echo 'a && b || ! c & d' "if a && b; then" \&\& 2>&1 |& cat &> log
if [[ -e . ]]; then true; elif ((1 & 2)); then false; fi
echo $((1 && 2)) | grep -x 1
with_status false | grep -x 'status 1'
set +x; true
