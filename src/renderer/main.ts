import { createApp } from 'vue';
import { report } from './api/activity.ts';
import App from './App.vue';
import './style.css';
import { loadPreferences } from './workspace/preferences.ts';

const app = createApp(App);
app.config.errorHandler = report;
void loadPreferences().then(() => app.mount('#app'));
