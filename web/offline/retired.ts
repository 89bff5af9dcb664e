// The service worker of `trunk serve`. It keeps nothing, and takes the place of any that a built site left at this address.

export {};
declare const self: ServiceWorkerGlobalScope;

self.addEventListener("install", () => void self.skipWaiting());
self.addEventListener("activate", (event) => event.waitUntil(self.registration.unregister()));
