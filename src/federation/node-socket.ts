// Built as dist/socket.cjs: the `ws` library, since Node has no WebSocket server, and Node 20 no client.

export { WebSocket, WebSocketServer } from 'ws';
