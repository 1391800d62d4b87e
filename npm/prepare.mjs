// Builds the SDK and the binary when npm installs this repository from git. It needs Go.
import { execFileSync } from 'node:child_process';

execFileSync(process.execPath, ['node_modules/typescript/bin/tsc', '-p', 'sdk-ts'], { stdio: 'inherit' });
try {
  const env = { ...process.env, CGO_ENABLED: '0' };
  execFileSync(
    'go',
    ['build', '-trimpath', '-tags=nethttpomithttp2', '-ldflags=-s -w', '-o', 'sdk-ts/bin/', './cmd/webskiff'],
    {
      stdio: 'inherit',
      env,
    },
  );
} catch (cause) {
  throw new Error('Installing webskiff from git builds its binary, which needs Go 1.26 or later on the PATH.', {
    cause,
  });
}
