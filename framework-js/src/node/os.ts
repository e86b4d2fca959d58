// What colour and formatting libraries read. Nothing here depends on the machine.

export const EOL = '\n';
export const platform = (): string => 'hermes';
export const release = (): string => '';

export default { EOL, platform, release };
