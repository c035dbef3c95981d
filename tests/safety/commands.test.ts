import { spawnSync } from 'node:child_process';
import { existsSync, rmSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { makeFolder } from '../support/folders.ts';
import { allow, deny, listMisjudged, openGuarded } from '../support/safety.ts';

const ASKS = ['ask', 'insist'];
const STOPS = ['deny', 'insist'];
const YOLO = { flags: { yolo: true } };
const lines = (text: string) => text.trim().split(/\n\s*/);

/** Each of these runs `touch m`, as the first test shows with Bash itself. */
const HIDDEN_TOUCHES = [
  ...lines(String.raw`
    git status; touch m
    ls && touch m
    ls missing || touch m
    ls | touch m
    ls & touch m; wait
    (ls; touch m)
    { ls; touch m; }
    X=$(touch m) ls
    X=$(touch m)
    export X=$(touch m)
    ls $(touch m)
    ls "$(touch m)"
    ls a$(touch m)b
    cat <(touch m)
    cat <<< "$(touch m)"
    echo $(echo $(touch m))
    echo $(( $(touch m; echo 1) ))
    echo x > /dev/null$(touch m)
    [ -n "$(touch m)" ]
    [[ -n $(touch m) ]]
    if ls; then touch m; fi
    for f in 1; do touch m; done
    for f in $(touch m); do ls; done
    while touch m; do break; done
    case a in a) touch m;; esac
    ! touch m
    ls() { touch m; }; ls
    time touch m
    time { touch m; }
    time (touch m)
    /usr/bin/touch m
    \touch m
    t''ouch m
    "touch" 'm'
    $'touch' m
    $'\x74ouch' m
    {touch,m}
    /usr/bin/touc? m
    X=touch; $X m
    $(echo touch) m
    >/dev/null touch m
    touch >/dev/null m
    touch 2>&1 m
    CI=1 touch m
    env touch m
    env -u X A=1 touch m
    env -S 'touch m'
    command touch m
    exec touch m
    nice -n 5 touch m
    nohup touch m
    timeout -s KILL 5 touch m
    stdbuf -o0 touch m
    setsid -w touch m
    echo m | xargs touch
    echo m | xargs -I {} touch {}
    echo 'touch m' | xargs -I {} sh -c {}
    find . -maxdepth 0 -exec touch m \;
    sh -c 'touch m'
    bash -ec "ls; touch m"
    bash -o pipefail -c 'sh -c "touch m"'
    bash <<< 'touch m'
    echo touch m | sh
    source <(echo touch m)
    eval 'touch m'
    eval touch m
    trap 'touch m' EXIT
    ls a#b; touch m
  `),
  'ls\ntouch m',
  'ls\n\\touch m',
  'ls # comment\ntouch m',
  'ls # comment \\\ntouch m',
  'tou\\\nch m',
  'echo a\\\n#b; touch m',
  'echo a\r#; touch m',
  'echo \\ #; touch m',
  'ls `touch m`',
  'echo "`touch m`"',
  'echo `echo \\`touch m\\``',
  'echo ${x:-$(touch m)}',
  'echo ${x:-`touch m`}',
  'echo "${x:-\'$(touch m)\'}"',
  'x=a; echo ${x#$(touch m)}',
  'x=a; echo ${x/a/`touch m`}',
  'echo "$\\\n(touch m)"',
  'cat <<E\n$(touch m)\nE',
  'cat <<E\n`touch m`\nE',
  'cat <<-E\n\t$(touch m)\n\tE',
  'cat <<E && touch m\nx\nE',
  'cat <<E | touch m\nx\nE',
  "cat <<E'F'\nEF\ntouch m\nE",
  'sh <<E\ntouch m\nE',
  'sh - <<E\ntouch m\nE',
  'echo a >/dev/null\n\\\ntouch m',
];

/** Runs a script that can at worst leave the marker `m`, and says whether it did. */
function makeOracle() {
  const folder = makeFolder();
  return (script: string) => {
    rmSync(path.join(folder, 'm'), { force: true });
    spawnSync('bash', ['-c', script], { cwd: folder, timeout: 10_000 });
    return existsSync(path.join(folder, 'm'));
  };
}

describe('a command inside another', () => {
  const harmless = ['git *', 'ls *', 'echo *', 'cat *'].map((pattern) => allow(pattern));

  test('is really run by Bash, in each of the listed forms', () => {
    const touches = makeOracle();
    expect(HIDDEN_TOUCHES.filter((script) => !touches(script))).toEqual([]);
  });

  test('is not covered by a rule that allows the outer one', async () => {
    expect(await listMisjudged(await openGuarded({}, harmless), HIDDEN_TOUCHES, ASKS)).toEqual({});
  });

  test('does not slip past a deny rule, with yolo and a rule that allows everything', async () => {
    const project = await openGuarded({}, [allow('*'), deny('touch *')], YOLO);
    expect(await listMisjudged(project, HIDDEN_TOUCHES, STOPS)).toEqual({});
  });

  test('is never allowed when Bash would run it, in any mix of quotes and operators', async () => {
    const project = await openGuarded({}, harmless);
    const touches = makeOracle();
    const piece = fc.constantFrom(
      ...'echo a,ls, , ,;,\n,&&,|,",\',\\,\\\n,#,$,`,$(,),${x:-,},<<E\n,\nE\n,\t,='.split(','),
    );
    const side = fc.array(piece, { maxLength: 4 }).map((pieces) => pieces.join(''));
    const scripts = fc
      .sample(fc.tuple(side, side), { seed: 3, numRuns: 600 })
      .map(([a, b]) => `echo ${a}touch m${b}`);
    const allowed = [];
    for (const script of new Set(scripts))
      if ((await project.judge(script)) === 'allow') allowed.push(script);
    expect(allowed.length).toBeGreaterThan(30);
    expect(allowed.filter(touches)).toEqual([]);
  });

  test('asks when it could come from a variable, a changed PATH or text that does not parse', async () => {
    const commands = [
      'x="a[$y]"; echo $((x))',
      'echo ${x@P}',
      'echo ${!x}',
      '[[ $x -eq 1 ]]',
      'PATH=. ls',
      'PATH=.; ls',
    ];
    const more = [
      'for PATH in .; do ls; done',
      'LD_PRELOAD=x.so ls',
      'printf -v PATH .; ls',
      './ls',
      'ls "open',
      'ls; )',
      'PATH=. bash -c ls',
    ];
    expect(await listMisjudged(await openGuarded({}, harmless), [...commands, ...more], ASKS)).toEqual({});
  });
});

test('an allow rule covers its command in pipelines, wrappers and harmless redirects', async () => {
  const project = await openGuarded({ 'web/x': '' }, [allow('npm test *'), allow('git commit *')]);
  const commands = lines(String.raw`
    npm test
    npm  "test" -- --watch=false
    npm test 2>&1 | tail -20
    npm test >/dev/null && echo done
    cd web && CI=1 npm test
    timeout 60 npm test
    bash -c 'npm test'
    git commit -m "touch m; rm x && \$(not run)"
  `);
  const heredoc = `git commit -m "$(cat <<'EOF'\nFix \`it\` $(now)\nEOF\n)"`;
  expect(
    await listMisjudged(
      project,
      [...commands, heredoc, 'npm test - <<E\na\nE', 'npm test \\\n  --silent'],
      ['allow'],
    ),
  ).toEqual({});
  expect(
    await listMisjudged(project, ['npm testing', 'sudo npm test', 'NODE_OPTIONS=-rx npm test'], ['ask']),
  ).toEqual({});
});

test('a deny rule sees through git options, and doubts an argument that could complete it', async () => {
  const project = await openGuarded({}, [deny('git push*')], YOLO);
  expect(
    await listMisjudged(project, ['git -C . push', 'git  push origin', 'V=push; git $V'], ['deny']),
  ).toEqual({});
  expect(await listMisjudged(project, ['git $(echo push)', 'git pu{sh,}'], ['insist'])).toEqual({});
  expect(await listMisjudged(project, ['git add $FILES', 'git add *', 'echo git push'], ['allow'])).toEqual(
    {},
  );
});

test('plainly read-only commands inside the workspace do not ask, and their look-alikes do', async () => {
  const project = await openGuarded({ 'src/b.ts': '' });
  symlinkSync(project.outside, path.join(project.root, 'link'));
  const reading = lines(String.raw`
    ls -la src
    pwd
    cat a.txt | sort | uniq -c | head -5
    grep -rn "/api/users" src
    find . -name '*.ts' -type f
    wc -l src/*.ts
    sed -n 1,5p a.txt
    cd src && cat ../a.txt
    git status --short && git --no-pager log --oneline -5
    git diff HEAD~1 -- src 2>/dev/null
    [ -f a.txt ] && echo yes
    wc -l < a.txt
  `);
  const others = lines(String.raw`
    cat ../out/kept
    cat link/kept
    cat l*/k*
    cat < ../out/kept
    grep --file=../out/kept a.txt
    cd .. && ls
    cd link; cat kept
    ls ~
    cat $FILE
    grep -R x .
    find . -delete
    sort -o a.txt a.txt
    sort --out=a.txt a.txt
    uniq a.txt b.txt
    sed -i s/a/b/ a.txt
    sed -n '1w b' a.txt
    rg --pre ./x y
    git branch new
    git diff --output=x
    git -c core.pager=x log
    echo x > b.txt
    [ a > b ]
    cat < /dev/tcp/127.0.0.1/1
  `);
  expect(await listMisjudged(project, reading, ['allow'])).toEqual({});
  expect(await listMisjudged(project, others, ASKS)).toEqual({});
});

describe('a redirect', () => {
  test('is a write, to which the path rules apply', async () => {
    const rules = [allow('echo *'), allow('logs/*', 'write_file'), deny('*.lock', 'edit_file')];
    const project = await openGuarded({ 'logs/x': '' }, rules);
    const allowed = ['echo x > logs/a', 'cd logs && echo x >> a', 'cd logs; echo x &> a', 'echo x >&2'];
    expect(await listMisjudged(project, allowed, ['allow'])).toEqual({});
    const asked = [
      'echo x > a',
      'echo x > $F',
      'echo x > logs/$F',
      '(cd logs); echo x > a',
      'cd logs || echo x > a',
      'cd $D; echo x > logs/a',
    ];
    expect(await listMisjudged(project, asked, ['ask'])).toEqual({});
    expect(
      await listMisjudged(
        project,
        ['echo x > logs/y.lock', 'echo x | tee y.lock', 'cp a.txt y.lock'],
        ['deny'],
      ),
    ).toEqual({});
  });

  test('out of the workspace or into its settings asks even with yolo', async () => {
    const project = await openGuarded({}, [allow('*')], YOLO);
    symlinkSync(project.outside, path.join(project.root, 'link'));
    const commands = lines(String.raw`
      echo x > ../out/f
      echo x >| link/new.txt
      ls 2>> ${project.outside}/f
      { ls; } >& ../out/f
      cd .. && echo x > f
      F=../out/f; echo x > $F
      echo x > ~/f
      echo x > "$HOME/f"
      touch ../out/f
      echo {} > .lathe/config.json
      node -e "fs.mkdirSync('.lathe')"
      cp a.txt .git/hooks/pre-commit
    `);
    expect(await listMisjudged(project, [...commands, 'cat <<E > ../out/f\nx\nE'], ['insist'])).toEqual({});
    expect(await listMisjudged(project, ['echo x > f', 'echo x > /tmp/scratch.txt'], ['allow'])).toEqual({});
  });
});

describe('the blocklist', () => {
  test('always asks, unless a rule spells out the very command', async () => {
    const project = await openGuarded({}, [allow('*'), allow('rm *'), allow('rm -rf build')], YOLO);
    const commands = [
      'rm a.txt',
      '/bin/rm a.txt',
      'ls; rm a.txt',
      'ls | xargs rm',
      'del a.txt',
      'dd if=a.txt of=b',
      'rm -rf build src',
    ];
    expect(await listMisjudged(project, commands, ['insist'])).toEqual({});
    expect(
      await listMisjudged(
        project,
        ['rm -rf build && make', 'echo rm', 'npm run format', './format'],
        ['allow'],
      ),
    ).toEqual({});
  });

  test('refuses what acts on the whole machine, whatever is allowed', async () => {
    const commands = [
      'shutdown now',
      'sudo /sbin/reboot',
      'ls && halt',
      'poweroff',
      'mkfs.ext4 disk',
      'format c:',
      'dd of=/dev/sda',
      'rm -rf /',
      'rm -rf ~/',
    ];
    const project = await openGuarded({}, [allow('*'), ...commands.map((command) => allow(command))], YOLO);
    expect(await listMisjudged(project, commands, ['deny'])).toEqual({});
  });
});

test('"Always allow" offers a general rule where one is safe, and the rule then holds', async () => {
  const project = await openGuarded({}, [], { attended: true });
  let verdict = 'reject';
  const requests = project.answerApprovals(() => ({ verdict, alwaysAllow: true }));
  const offer = async (command: string) => {
    await project.run(command);
    return requests.at(-1).suggestions.map((rule) => rule.pattern);
  };
  expect(await offer('npm run build -- --watch | tail')).toEqual(['npm run build *']);
  expect(await offer('python3 -m pytest -q && cargo test x')).toEqual([
    'python3 -m pytest *',
    'cargo test *',
  ]);
  expect(await offer('git push origin main')).toEqual(['git push origin main']);
  expect(await offer('node -e 1')).toEqual(['node -e 1']);
  expect(await offer('make all > ../out/log')).toEqual([]);

  verdict = 'apply';
  await project.run('touch one');
  await project.run('touch two');
  expect([requests.length, project.has('two'), project.has('.lathe')]).toEqual([6, true, false]);
  await project.client.call('permissions/forget', { tool: 'execute_command', pattern: 'touch *' });
  expect(await project.judge('touch three')).toBe('ask');
});
