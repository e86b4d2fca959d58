// Attaches to a port as an editor does, runs a list of commands, and prints what each found.

const { setTimeout: sleep } = require('node:timers/promises');
const { LEAST_UPPER_BOUND, TraceMap, generatedPositionFor, originalPositionFor } = require('@jridgewell/trace-mapping');
const connect = require('chrome-remote-interface');

async function main(port, steps) {
  const client = await connect({ host: '127.0.0.1', port, local: true, target: (targets) => targets[0] });
  const { Debugger, Runtime } = client;
  const maps = new Map();
  const logs = [];
  const breakpoints = [];
  let frames = [];

  Debugger.on('scriptParsed', ({ scriptId, sourceMapURL }) => {
    if (sourceMapURL) maps.set(scriptId, new TraceMap(Buffer.from(sourceMapURL.split(',')[1], 'base64').toString()));
  });
  Runtime.on('consoleAPICalled', ({ type, args }) => logs.push([type, ...args.map((arg) => arg.value)]));

  function placeOf({ location }) {
    const map = maps.get(location.scriptId);
    if (map === undefined) return 'start';
    const position = { line: location.lineNumber + 1, column: location.columnNumber };
    let found = originalPositionFor(map, position);
    if (found.source === null) found = originalPositionFor(map, { ...position, bias: LEAST_UPPER_BOUND });
    return `${found.source.split('/project/').pop()}:${found.line}`;
  }

  async function pauseAfter(command) {
    const [pause] = await Promise.all([Debugger.paused(), command()]);
    frames = pause.callFrames;
    return frames.map(placeOf);
  }

  const commands = {
    resume: () => pauseAfter(() => Debugger.resume()),
    stepInto: () => pauseAfter(() => Debugger.stepInto()),
    stepOut: () => pauseAfter(() => Debugger.stepOut()),
    stepOver: () => pauseAfter(() => Debugger.stepOver()),
    wait: (milliseconds) => sleep(milliseconds, null),
    async breakAt(file, line) {
      for (const [scriptId, map] of maps) {
        const source = map.sources.find((it) => it.endsWith(`/${file}`));
        if (source === undefined) continue;
        const place = generatedPositionFor(map, { source, line, column: 0, bias: LEAST_UPPER_BOUND });
        const location = { scriptId, lineNumber: place.line - 1, columnNumber: place.column };
        breakpoints.push((await Debugger.setBreakpoint({ location })).breakpointId);
      }
      return breakpoints.length;
    },
    clearBreakpoints: () => Promise.all(breakpoints.map((breakpointId) => Debugger.removeBreakpoint({ breakpointId }))),
    async local(name) {
      const { result } = await Runtime.getProperties({ objectId: frames[0].scopeChain[0].object.objectId });
      return result.find((it) => it.name === name)?.value.type ?? result.map((it) => it.name);
    },
    async evaluate(expression) {
      const { result } = await Debugger.evaluateOnCallFrame({ callFrameId: frames[0].callFrameId, expression });
      return result.value ?? result;
    },
    async finish() {
      const closed = new Promise((resolve) => client.on('disconnect', resolve));
      await Promise.all([closed, Debugger.resume()]);
      return logs;
    },
  };

  await Promise.all([Runtime.enable(), Debugger.enable()]);
  await pauseAfter(() => Runtime.runIfWaitingForDebugger());
  const found = [];
  for (const [name, ...values] of steps) found.push(await commands[name](...values));
  console.log(JSON.stringify(found));
  await client.close();
}

// A test must end even if the pause that it waits for never comes.
setTimeout(() => process.exit(3), 90_000).unref();
main(Number(process.argv[2]), JSON.parse(process.argv[3]));
