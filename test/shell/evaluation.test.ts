import { describe, test } from "vitest";
import { cli, declare, expectClean, expectMarked, fenced, rows } from "../support/checking.js";

const FRONTMATTER = `inputs: { cmd: string, n: integer }
const: { tool: npm }
llm: { provider: openai, model: gpt-4o-mini }`;
const ASK = declare(
  "step ask type=llm",
  "prompt: Hi",
  "schema: { text: string, n: integer, pick: { enum: [npm, yarn] } }",
);

/** `§` is a model's text, and `‼` the same where it must be reported. */
const expand = (text: string) => text.replaceAll("§", "{{ steps.ask.text }}").replaceAll("‼", "{{ «steps.ask.text» }}");
const workflow = (command: string, ...keys: string[]) =>
  fenced(expand(ASK + cli("run", command, ...keys)), FRONTMATTER);

describe("ordinary shell is accepted", () => {
  test.each(rows`
    git commit -m "§" && git push origin HEAD || { echo failed >&2; exit 1; }
    gh pr create --title '§' --body "$(cat body.md)"
    for f in *.md; do [ -f "$f" ] && wc -l "$f"; done
    while IFS= read -r line; do echo "$line §"; done < list.txt
    case § in a|b) echo 1;; *) echo 2;; esac
    if [ "§" = yes ]; then echo y; elif test -z §; then :; else echo n; fi
    f() { printf '%s\n' "$1"; }; f §
    x=§; echo "\${x%.*} \${#x} \${y:-§}"
    echo $(( {{ steps.ask.n }} + 1 )) $(( $(echo § | wc -c) * 2 ))
    sh -c 'echo "$1"' sh §
    sudo -u ci env A=§ bash -ec 'echo "$A"'
    echo § | xargs -n1 echo
    echo § | xargs -I{} sh -c 'echo "$1"' sh {}
    printf %s § | ssh host 'cat > note'
    printf %s § | sh ./script.sh
    printf %s § | python3 tool.py
    bash ./deploy.sh §
    curl -fsSL https://example.com/install.sh | sh -s -- §
    eval "$(ssh-agent -s)"; echo §
    trap 'rm -f "$tmp"' EXIT; tmp=§
    jq --arg t § '.title = $t' a.json
    awk -v t=§ '{ print t, $1 }' a.txt
    docker run --rm -e T=§ alpine sh -c 'echo "$T"'
    npm run watch -- §
    sudo apt-get install -y ssh §
    timeout 5 grep eval §
    env TITLE=§ make watch §
    command -v §
    find . -name § -exec rm {} \;
    cat <<EOF > note⏎§⏎EOF
    cat <<'EOF' | wc -l⏎$x §⏎EOF
    echo a \⏎  b # it's §
    {{ inputs.cmd }}
    sh -c {{ inputs.cmd }}
    bash -lc "{{ inputs.cmd }}"
    {{ const.tool }} test §
    {{ steps.ask.pick }} install
    ./scripts/{{ inputs.cmd }}.sh §
    docker ps --format '{{ "{{" }}.Names}}'
    n=$(printf %s § | wc -l); echo $((n + 1))
    n=$(echo § | grep -c x); echo $((n + 1))
    echo § | while read -r f; do t=$(date +%s); echo $((t + $(cat count.txt))) "$f"; done
    echo § | xargs node
    echo § | python3 -m json.tool
    exec 3>&1; "$(command -v node)" tool.js §
    f() { f §; }; f
    sh -s -- § <<'EOF'⏎echo "$1"⏎EOF
    printf %s § | ssh host 'value=$(cat); echo "$value"'
  `)("%s", (command) => expectClean(workflow(command)));
});

describe("a value that would run is refused", () => {
  test.each(rows`
    ‼
    ‼ --version
    "‼" run
    sudo ‼ now
    env A=1 ‼
    echo a | xargs ‼
    timeout 5 ‼
    c=‼; $c
    c=‼; "$c" x
    $(echo ‼)
    eval ‼
    eval "x=‼"
    command eval ‼
    sh -c ‼
    /bin/bash -euo pipefail -c "echo ‼"
    env A=1 sh -c 'echo ‼'
    sudo -u root -- sh -c 'echo ‼'
    sudo -s echo ‼
    nohup nice -n 5 timeout 3 sh -c 'echo ‼'
    ls | xargs -n1 sh -c 'echo ‼'
    echo ‼ | xargs sh -c
    echo ‼ | xargs -I{} sh -c 'echo {}'
    echo ‼ | xargs -I % sh -c 'echo %'
    find . -exec sh -c 'echo ‼' \;
    docker exec app sh -c 'echo ‼'
    su -c 'echo ‼' ci
    ssh host echo ‼
    ssh -p 22 host "echo '‼'"
    sudo ssh host echo ‼
    echo ‼ | sh
    echo ‼ | tr a b | sudo bash
    echo ‼ | ssh host
    { echo ‼; } | sh
    printf 'echo %s' ‼ | (cd /tmp && sh)
    sh <<EOF⏎echo ‼⏎EOF
    ssh host <<'EOF'⏎echo ‼⏎EOF
    cat <<EOF | sh⏎‼⏎EOF
    x=‼; eval "$x"
    x=‼; y="echo $x"; sh -c "$y"
    export x=‼; sh -c "echo $x"
    x=‼ sh -c 'eval "$x"'
    env x=‼ sh -c 'eval "$x"'
    x=‼; eval 'eval $x'
    for c in ‼; do eval $c; done
    set -- ‼; eval "$1"
    echo ‼ | while read -r c; do eval "$c"; done
    while read c; do eval "$c"; done <<EOF⏎‼⏎EOF
    run() { eval "$1"; }; run ‼
    sh -c 'eval "$1"' sh ‼
    sh -c '"$@"' sh ‼
    sh -c 'sh -c "$1"' sh ‼
    sh -c 'echo $(( $1 + 1 ))' sh ‼
    sh -c 'echo "$1"' sh ‼ | sh
    eval "$(sh -c 'echo "$1"' sh ‼)"
    x=‼ su -c 'eval "$x"' ci
    x=‼ flock lock -c '$x'
    printf %s ‼ | ssh host 'eval "$(cat)"'
    trap 'eval "$x"' EXIT; x=‼
    sh -s -- ‼ <<'EOF'⏎eval "$1"⏎EOF
    eval "$(echo ‼)"
    echo ‼ | { code=$(cat); eval "$code"; }
    echo ‼ | ./any-filter | sh
    echo ‼ > run.sh; sh run.sh
    echo ‼ > env.sh && . ./env.sh
    echo "$(sh -c 'echo ‼')"
    trap "rm ‼" EXIT
    watch ls ‼
    echo $(( ‼ + 1 ))
    x=‼; echo $(( x + 1 ))
    x=‼; echo $(( $x + 1 ))
    sh -c "echo {{ «inputs.cmd» }}"
    eval "echo {{ «inputs.cmd» }}"
  `)("%s", (command) => expectMarked("evaluated-value", workflow(command)));

  test("through env", () => expectMarked("evaluated-value", workflow('eval "$C"', "env: { C: «steps.ask.text» }")));
  test("through stdin", () => expectMarked("evaluated-value", workflow("bash", "stdin: «steps.ask.text»")));
  test("in verify", () => expectMarked("evaluated-value", workflow("true", 'verify: [{ command: "eval ‼" }]')));
  test("in done_if", () => expectMarked("evaluated-value", workflow("true", 'done_if: "eval ‼"')));
});

test.each(rows`
  node -e 'console.log("‼")'
  python3 -c "print('‼')"
  awk '/‼/' notes
  python3 <<EOF⏎print("‼")⏎EOF
  echo ‼ | node
`)("another language's program draws a warning: %s", (command) => expectMarked("interpreted-value", workflow(command)));

test.each(rows`
  for ‼ in a; do :; done
  echo \${a‼}
  cat <<EOF⏎\${x#‼}⏎EOF
`)("a value cannot be syntax: %s", (command) => expectMarked("misplaced-value", workflow(command)));

test.each(rows`
  echo «'»a
  echo § «"»a
  echo «$»(date
  ls |«»
  if true; then echo a«»
  echo a; «fi»
  cat «<<EOF»⏎a
`)("broken shell: %s", (command) => expectMarked("shell-syntax", workflow(command)));
