import { functionClass, inherit } from './internal/function-class';
import { NodeSocket, Socket } from './internal/http/socket';
import { lacking } from './internal/lacking';

class TLSSocket extends Socket {
  get encrypted(): boolean {
    return true;
  }
}

module.exports = {
  ...lacking('tls', 'SecureContext Server checkServerIdentity connect createSecureContext createServer getCiphers'),
  TLSSocket: functionClass(TLSSocket, (socket) => inherit(socket, NodeSocket)),
  rootCertificates: [],
};
